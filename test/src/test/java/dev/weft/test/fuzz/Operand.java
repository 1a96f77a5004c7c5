package dev.weft.test.fuzz;

import dev.weft.test.fuzz.Place.Spot;
import org.jspecify.annotations.Nullable;

/** An array or view that a kernel takes as a matrix. Its axes say exactly how long it must be. */
final class Operand {
    enum Role {
        INPUT,

        /** Each element is touched for one cell only. */
        OUTPUT,

        /** Changed only by one atomic operation, which commutes. */
        BINS,

        /** Indices into {@link Axis#TABLE}. */
        LINKS,

        /** Integers that are not zero. */
        DIVISORS,

        /** From 0 to the extent of {@link Axis#LENGTH}. */
        COUNTS,

        /** Where each cell's {@link Axis#ENTRIES} start. */
        STARTS
    }

    enum Form {
        ROWS,

        /** With a spare element after each row. */
        PADDED_ROWS,
        COLUMNS,

        /** The kernel slices out each row. */
        SLICES,
        VIEW
    }

    final String name;
    final Role role;
    final Form form;
    final Axis rows;
    final Axis columns;

    /** Null for the kernel's record. */
    final @Nullable Buffer element;

    /** An output like this one, whose memory it may share. */
    final @Nullable Operand original;

    final Disguise disguise;

    private int uses;
    private boolean isShared;

    Operand(
            String name,
            Role role,
            Form form,
            Spot spot,
            @Nullable Buffer element,
            @Nullable Operand original,
            Disguise disguise) {
        this.name = name;
        this.role = role;
        this.form = form;
        this.rows = spot.row().axis();
        this.columns = spot.column().axis();
        this.element = element;
        this.original = original;
        this.disguise = disguise;
    }

    String type() {
        if (element == null) {
            return "StructArray<Cell>";
        }
        String stem = switch (disguise) {
            case Disguise.OtherType(Buffer passed) -> passed.stem;
            case Disguise.Origins origins when origins.onHost() -> element.stem + "Offset";
            default -> element.stem;
        };
        return stem + (form != Form.VIEW ? "Array" : columns == Axis.ONE ? "View1" : "View2");
    }

    /** The parameter, as the type that the kernel indexes. */
    private String receiver() {
        return switch (disguise) {
            case Disguise.OtherType _ -> name + ".as" + element.plural() + "()";
            case Disguise.Reversed _ -> "%1$s.slice(0, %1$s.extent(0) - 1, -1, -1)".formatted(name);
            case Disguise.Origins(int row, int column, boolean onHost)
            when !onHost -> name + ".withOrigin(" + row + (columns == Axis.ONE ? "" : ", " + column) + ")";
            default -> name;
        };
    }

    boolean fits(Spot spot) {
        return rows == spot.row().axis() && columns == spot.column().axis();
    }

    /** Whether only one cell reaches each element, and only one notices if the last is missing. */
    boolean isOwned() {
        return !isShared && (rows != Axis.HEIGHT || (form != Form.VIEW && form != Form.SLICES));
    }

    boolean isUsedOnce() {
        return uses == 1;
    }

    /** A call of one of its methods, up to the end of the index. */
    String call(String method, Spot spot) {
        uses++;
        isShared |= !spot.isOwned();
        String row = spot.row().text();
        String column = spot.column().text();
        if (disguise instanceof Disguise.Origins origins) {
            row = "(" + row + " + " + origins.row() + "L)";
            column = "(" + column + " + " + origins.column() + "L)";
        }
        boolean isList = columns == Axis.ONE;
        String slice = form != Form.SLICES ? "" : ".slice(%1$s * %2$s, %1$s * %2$s + %2$s)".formatted(row, columns);
        return receiver() + slice + "." + method + "("
                + switch (form) {
                    case ROWS -> isList ? row : row + " * " + columns + " + " + column;
                    case PADDED_ROWS -> isList ? "2 * " + row : row + " * (" + columns + " + 1) + " + column;
                    case COLUMNS -> isList ? row : column + " * " + rows + " + " + row;
                    case SLICES -> column;
                    case VIEW -> isList ? row : row + ", " + column;
                };
    }
}
