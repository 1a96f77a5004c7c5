package dev.weft.test.fuzz;

/** An axis of an {@link Operand}. Its {@code toString} is its extent in the kernel's own terms. */
enum Axis {
    ONE("1"),
    FEW("FEW"),
    CELLS("cells"),
    CELLS_AND_HALO("(cells + 2)"),
    WIDTH("w"),
    WIDTH_AND_HALO("(w + 2)"),
    HEIGHT("h"),
    HEIGHT_AND_HALO("(h + 2)"),

    /** What loops run over. */
    LENGTH("n"),

    /** A cell plus a counter. */
    WINDOW("(cells + n)"),

    /** Shared out among the cells, as the entries of a sparse matrix are among its rows. */
    ENTRIES("(cells * n)"),

    /** What loaded indices point into. */
    TABLE("m");

    private final String extent;

    Axis(String extent) {
        this.extent = extent;
    }

    /** The numbers of one launch. Its work is a grid of cells, each of which belongs to one item, sub-group or group. */
    record Extents(int w, int h, int n, int m, int few) {
        int cells() {
            return w * h;
        }

        int of(Axis axis) {
            return switch (axis) {
                case ONE -> 1;
                case FEW -> few;
                case CELLS -> cells();
                case CELLS_AND_HALO -> cells() + 2;
                case WIDTH -> w;
                case WIDTH_AND_HALO -> w + 2;
                case HEIGHT -> h;
                case HEIGHT_AND_HALO -> h + 2;
                case LENGTH -> n;
                case WINDOW -> cells() + n;
                case ENTRIES -> cells() * n;
                case TABLE -> m;
            };
        }
    }

    @Override
    public String toString() {
        return extent;
    }
}
