package dev.weft.test.tiles;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Writes a tile kernel from a seed. Its numbers stay small integers, so every route must give the reference device's bits.
 * Each store has rows of its own in its group's plane of an output.
 */
final class RandomProgram {
    static final int MOST_STORES = 6;
    static final int LONGEST_SIDE = 128;

    private static final String WRAP = ".map(v -> (int) v % 5)";

    private final SplittableRandom random;
    private final List<Integer> sides = new ArrayList<>();
    private final List<Declared> declared = new ArrayList<>();
    private final StringBuilder body = new StringBuilder();

    /** Of every product, so that most programs suit a route. */
    private final int productRows;

    private int stores;

    private record Declared(String name, int rows, int columns) {}

    private RandomProgram(long seed) {
        random = new SplittableRandom(seed);
        productRows = pick(List.of(16, 48, 64, 64, 64, 128, 128));
        sides.addAll(List.of(productRows, pick(List.of(32, 64, 96)), pick(List.of(16, 32, 48, 64))));
    }

    /** A class whose method {@code launch} runs it. */
    static String source(String name, long seed) {
        String parameters =
                "HalfView2 h, BFloat16View2 b, ByteView2 y, FloatView2 f, IntArray table, int n, FloatView3 wide, HalfView3 narrow";
        return """
                import dev.weft.*;

                public final class %s {
                    @Kernel
                    static void run(TileItem it, %s) {
                        int group = it.groupX() + it.groupCountX() * it.groupY();
                %s    }

                    public static LaunchPlan launch(Device device, %2$s) {
                        %1$sKernels.run(device, Range.ofGroups(2, 2), h, b, y, f, table, n, wide, narrow);
                        return %1$sKernels.runPlan(device);
                    }
                }
                """.formatted(name, parameters, new RandomProgram(seed).statements());
    }

    private <T> T pick(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }

    private void line(String text) {
        body.append("        ").append(text).append('\n');
    }

    private String statements() {
        declare(productRows, pick(sides));
        for (int left = random.nextInt(2, 5); left > 0; left--) {
            Declared tile = pick(declared);
            switch (random.nextInt(5)) {
                case 0 -> declare(pick(sides), random.nextInt(3) == 0 ? 1 : pick(sides));
                case 1 -> line("if (it.groupX() == 1) " + tile.name + " = " + tile(tile.rows, tile.columns, 2) + ";");
                case 2 -> store(tile);
                default -> accumulate(declared.getFirst());
            }
        }
        declared.forEach(this::store);
        return body.toString();
    }

    private void declare(int rows, int columns) {
        line("FloatTile t" + declared.size() + " = " + tile(rows, columns, 2) + ";");
        declared.add(new Declared("t" + declared.size(), rows, columns));
    }

    private void accumulate(Declared sum) {
        int depth = pick(sides);
        String view = pick(List.of("h", "b"));
        line("for (int k = 0; k < n - 4 * group; k += 8) {");
        line("    " + sum.name + " = " + sum.name + ".mma(" + factor(view, sum.rows, depth, "k", random.nextInt(4) / 3)
                + ", " + factor(view, depth, sum.columns, "k", random.nextInt(4) / 3) + ")"
                + (random.nextInt(3) == 0 ? WRAP : "") + ";");
        line("}");
        line(sum.name + " = " + sum.name + WRAP + ";");
    }

    private void store(Declared tile) {
        if (stores < MOST_STORES) {
            line("it.store(" + pick(List.of("wide", "narrow")) + ".at(0, group), " + LONGEST_SIDE * stores++ + ", "
                    + pick(List.of(0, 0, 8, 40, -3)) + ", " + tile.name + ");");
        }
    }

    /** A tile of floats from -8 to 8. */
    private String tile(int rows, int columns, int depth) {
        boolean mayMultiply = rows == productRows && columns > 1;
        return switch (depth <= 0 ? random.nextInt(3) : random.nextInt(2, mayMultiply ? 13 : 9)) {
            case 0 -> load("f", rows, columns, "0");
            case 1 -> load(pick(List.of("h", "b")), rows, columns, "0") + ".toFloat()";
            case 2 ->
                declared.stream()
                        .filter(each -> each.rows == rows && each.columns == columns)
                        .map(Declared::name)
                        .findFirst()
                        .orElse("it.full(" + rows + ", " + columns + ", group)");
            case 3 ->
                tile(rows, columns, depth - 1)
                        + pick(List.of(
                                ".map((r, c, v) -> (3 * r + c + (int) v) % 7)",
                                ".map((r, c, v) -> r < c ? v : table.get(r ^ c))"));
            case 4, 5 ->
                tile(rows, columns, depth - 1) + ".zip("
                        + tile(random.nextInt(3) == 0 ? 1 : rows, random.nextBoolean() ? 1 : columns, depth - 1)
                        + pick(List.of(", Math::min)", ", (p, q) -> (int) (p - 2 * q) % 9)"));
            case 6 -> tile(columns, rows, depth - 1) + ".transposed()";
            case 7 -> "(it.groupY() == 0 ? " + tile(rows, columns, depth - 1) + " : " + tile(rows, columns, 0) + ")";
            case 8 ->
                tile(rows, columns, 0) + ".zip(" + tile(rows, pick(sides), depth - 1) + ".reduceRows(Float::sum)" + WRAP
                        + ", Math::max)";
            case 9 ->
                "it.fullInts(" + rows + ", " + columns + ", 1).mma("
                        + factor("y", rows, 32 * (depth % 2 + 1), "0", depth - 1) + ", "
                        + factor("y", 32 * (depth % 2 + 1), columns, "0", depth - 1) + ").map(v -> v % 9).toFloat()";
            default -> {
                String view = pick(List.of("h", "b"));
                int inner = pick(sides);
                yield tile(rows, columns, 0) + ".mma(" + factor(view, rows, inner, "0", depth - 1) + ", "
                        + factor(view, inner, columns, "0", depth - 1) + ")" + WRAP;
            }
        };
    }

    private String factor(String view, int rows, int columns, String shift, int depth) {
        if (depth > 0 && random.nextBoolean()) {
            return bounded(tile(rows, columns, depth - 1))
                    + Map.of("h", ".toHalf()", "b", ".toBFloat16()", "y", ".toInt().toByte()")
                            .get(view);
        }
        return random.nextInt(3) == 0
                ? load(view, columns, rows, shift) + ".transposed()"
                : load(view, rows, columns, shift);
    }

    /** A sum that is being accumulated may have grown. */
    private static String bounded(String tile) {
        return tile.matches(".*\\bt0\\b.*") ? tile + WRAP : tile;
    }

    private String load(String view, int rows, int columns, String shift) {
        List<String> starts = List.of("0", "0", "16 * it.groupX()", "32 * it.groupY()", "48", "5", "-16");
        return "it.load(" + view + pick(List.of("", "", "", ".transposed()", ".slice(0, 16, 99, 1)")) + ", "
                + pick(starts) + ", " + shift + " + " + pick(starts) + ", " + rows + ", " + columns + ")";
    }
}
