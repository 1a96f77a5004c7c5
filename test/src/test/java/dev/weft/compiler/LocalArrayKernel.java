package dev.weft.compiler;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * A random kernel that stores to a local array {@code a} and reads it. It follows the usual idioms but for a slip here and
 * there, so that many are only just right or only just wrong. {@code i} is the local index, and {@code x} holds data.
 */
final class LocalArrayKernel {
    @SuppressWarnings("InlineFormatString") // It is a page long.
    private static final String WITNESS = """
            import java.util.*;
            final class Witness {
                static final class It {
                    int index, size, barriers;
                    int localIndex() { return index; }
                    int groupSize() { return size; }
                    void barrier() { barriers++; }
                }
                record Access(int item, int barriers, int element) {}
                record Data(int[] values) {
                    int get(int index) { return values[index & 63]; }
                    void set(int index, int value) {}
                }
                record Local(It it, int length, List<Access> writes, List<Access> reads) {
                    void set(int index, int value) { writes.add(new Access(it.index, it.barriers, Objects.checkIndex(index, length))); }
                    int get(int index) {
                        Objects.checkIndex(index, length);
                        if (writes.stream().noneMatch(w -> w.item == it.index && w.element == index)) reads.add(new Access(it.index, it.barriers, index));
                        return 0;
                    }
                }
                interface Body { void run(It it, int n, Data x, List<Access> writes, List<Access> reads); }

                static boolean seesZeros(int[] sizes, Body body) {
                    Random random = new Random(0);
                    for (int size : sizes) for (int n = 0; n < 12; n++) for (int trial = 0; trial < 4; trial++) {
                        Data x = new Data(random.ints(64, 0, new int[] {1, 2, 5, 17}[trial]).toArray());
                        List<Access> writes = new ArrayList<>(), reads = new ArrayList<>();
                        try {
                            for (int index = 0; index < size; index++) {
                                It it = new It();
                                it.index = index;
                                it.size = size;
                                body.run(it, n, x, writes, reads);
                            }
                        } catch (IndexOutOfBoundsException | ArithmeticException fault) {
                            continue;
                        }
                        for (Access read : reads) {
                            if (writes.stream().noneMatch(w -> w.element == read.element && w.barriers < read.barriers)) return true;
                        }
                    }
                    return false;
                }

                public static boolean[] run() { return new boolean[] {%s}; }
            }
            """;

    private final Random random;
    private final boolean fixed;
    private int names;

    final String length;
    final String body;

    LocalArrayKernel(int seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        fixed = random.nextBoolean();
        int shape = random.nextInt(4);
        length = usually(
                List.of("it.groupSize()", "2 * it.groupSize()", pick("n", "7", "n + 1"), "1")
                        .get(shape),
                "it.groupSize() + 1",
                "n",
                "9");
        body = around(fill(shape))
                + usually("it.barrier();", "", "if (n > 2) it.barrier();")
                + read()
                + (random.nextInt(4) == 0 ? inTurns() : "");
    }

    String options() {
        return fixed ? "groupSize = 4" : "";
    }

    /** A class whose {@code run} says, of each kernel, whether some launch of it reads what nothing has written. */
    static String witness(List<LocalArrayKernel> kernels) {
        return WITNESS.formatted(kernels.stream()
                .map(kernel ->
                        "seesZeros(new int[] {%s}, (it, n, x, writes, reads) -> { Local a = new Local(it, %s, writes, reads); int i = it.localIndex(); %s })"
                                .formatted(kernel.fixed ? "4" : "1, 3, 4, 8", kernel.length, kernel.body))
                .collect(Collectors.joining(",\n")));
    }

    private String fill(int shape) {
        return switch (random.nextInt(3) == 0 ? 2 : shape) {
            case 0 -> store(usually("i", "it.groupSize() - 1 - i", "i ^ 1", "i / 2", "x.get(i)"));
            case 1 ->
                random.nextBoolean()
                        ? store("2 * i") + store(usually("2 * i + 1", "2 * i", "i + 1"))
                        : store("i") + store(usually("i + it.groupSize()", "i + 4", "i + n"));
            case 2 -> random.nextInt(3) == 0 ? first() + sweep("0", "1") : sweep("i", "it.groupSize()");
            default -> first() + "{" + store(usually("0", "n", "i")) + "}";
        };
    }

    private String first() {
        return "if (" + usually("i == 0", "i == 1", "i == n", "i == 0 && n > 1") + ") ";
    }

    private String sweep(String start, String stride) {
        String j = "j" + names++;
        return "for (int %s = %s; %1$s < %s; %1$s += %s) { %s %s }"
                .formatted(
                        j,
                        usually(start, start + " + 1", "2 * i", "x.get(i)"),
                        usually(pick("a.length()", length), length + " - 1", "n", "x.get(0)"),
                        usually(stride, "4", "2", stride + " + 1"),
                        usually(
                                "",
                                "if (" + condition() + ") break;",
                                "if (" + condition() + ") continue;",
                                "if (" + condition() + ") " + j + "++;"),
                        store(usually(j, j + " / 2", "i", j + " | 1")));
    }

    private String store(String index) {
        String plain = "a.set(" + index + ", " + usually("n", "a.get(" + index + ")") + ");";
        String either = "if (" + condition() + ") " + plain + " else a.set(" + usually(index, "0") + ", 0);";
        return usually(pick(plain, plain, either), "{ if (" + condition() + ") " + plain + " }");
    }

    private String around(String code) {
        String j = "j" + names++;
        return usually(
                code,
                "if (" + condition() + ") {" + code + "}",
                "if (" + condition() + ") {" + code + "} else {" + fill(random.nextInt(4)) + "}",
                "for (int %s = 0; %1$s < %s; %1$s++) { %s }".formatted(j, pick("n", "2"), code),
                "%s: { if (%s) break %1$s; %s }".formatted(j, condition(), code));
    }

    private String read() {
        String j = "j" + names++;
        return pick(
                "x.set(i, a.get(" + pick("x.get(i)", "n", "i", "0", "i & n", "(int) (a.length() - 1L)") + "));",
                "for (int %s = 0; %1$s < %s; %1$s++) x.set(i, a.get(%1$s));".formatted(j, pick("a.length()", "n")),
                "if (" + condition() + ") x.set(i, " + condition() + " ? a.get(x.get(i)) : a.get(i));");
    }

    /** A loop with no known end, whose index changes from one iteration to the next. */
    private String inTurns() {
        return "int t = 0; for (int k = 0; k < n; k++) { a.set(%s, k); it.barrier(); x.set(i, a.get(%s)); t = %s; }"
                .formatted(
                        usually("t", "0"),
                        usually("t", "t + 1", "k"),
                        pick("1 - t", "(t + 1) % 3", "t + 1", "k > 5 ? 8 : t"));
    }

    private String condition() {
        return pick("n > 3", "i < 2", "i < n", "x.get(i) > 0", "i % 2 == 0", "i < 100");
    }

    private String usually(String right, String... slips) {
        return random.nextInt(7) == 0 ? pick(slips) : right;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Override
    public String toString() {
        return "@Kernel(" + options() + "), length " + length + ": " + body;
    }
}
