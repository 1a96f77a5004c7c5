package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.Code.statement;

import java.util.ArrayList;
import java.util.List;

/** Kernels with a loop that a shortcut runs in batches: it divides and takes roots, or it counts in local memory. */
final class BatchKernels {
    static final int GROUP = 8;

    /** Each item has a row of this many elements in each input. */
    static final int ROW = 64;

    private final Dice dice;
    private final List<String> floats = new ArrayList<>(List.of("s", "1f", "3f", "a.get(row + j)", "a.get(j)"));

    private BatchKernels(long seed) {
        dice = new Dice(seed);
    }

    static RandomKernel of(long seed) {
        return new RandomKernel(Family.BATCHES, seed, List.of(), new BatchKernels(seed).members());
    }

    private Code members() {
        boolean counts = dice.oneIn(3);
        boolean groups = counts || dice.oneIn(3);
        return Code.of(
                """
                @Kernel(groupSize = #)
                public static void run(# it, int n, FloatArray a, IntArray bins, IntArray out) {
                int row = it.x() * #;
                float s = a.get(row);
                int h = 0;
                #for (# j = #; j # #; j += #) {
                #}
                #out.set(it.x(), 31 * h + Float.floatToIntBits(s));
                }
                """,
                GROUP,
                groups ? "GroupItem" : "WorkItem",
                ROW,
                groups ? "IntArray counts = it.localInts(8);\ncounts.set(it.localX(), 0);\nit.barrier();\n" : "",
                dice.pick("int", "int", "long"),
                dice.pick("0", "0", "3", "it.x()"),
                dice.pick("<", "<", "<="),
                dice.pick("n", "n", "n - it.x()", "(long) n", "41"),
                dice.pick("1", "1", "2", "3"),
                counts ? counting() : dividing(),
                groups ? "it.barrier();\nh += counts.get(it.localX());\n" : "");
    }

    /** Items that share bins all use one operation, which commutes. An item alone in its bin mixes them. */
    private List<Code> counting() {
        boolean alone = dice.oneIn(3);
        String shared = dice.pick("Add", "Xor", "Max");
        return dice.repeat(
                1,
                2,
                () -> statement(
                        "counts.atomic#(#, #);\nh = 31 * h + (int) j;",
                        alone ? dice.pick("Add", "Xor", "Exchange") : shared,
                        alone ? "it.localX()" : dice.pick("bins.get(row + j)", "bins.get(row + j) & 7"),
                        dice.pick("1", "h", "bins.get(row + j)")));
    }

    private List<Code> dividing() {
        List<Code> body = new ArrayList<>(dice.repeat(0, 2, this::declaration));
        body.addAll(dice.repeat(1, 2, this::use));
        return body;
    }

    private Code declaration() {
        String name = "v" + floats.size();
        Code code = statement("float # = #;", name, slow());
        floats.addAll(List.of(name, name));
        return code;
    }

    private Code use() {
        return dice.choice()
                .add(4, () -> statement("h = 31 * h + Float.floatToIntBits(#);", slow()))
                .add(2, () -> statement("s += #;", slow()))
                .add(1, () -> statement("if (j != it.x()) h ^= Float.floatToIntBits(#);", slow()))
                .add(1, () -> statement("if (# < #) h++; else s = #;", slow(), operand(), operand()))
                .add(1, () -> statement("s = j > 4 ? a.get(j - 5) / # : #;", operand(), slow()))
                .make();
    }

    private Code slow() {
        return dice.choice()
                .add(3, () -> Code.of("# / #", operand(), operand()))
                .add(2, () -> Code.of("(float) Math.sqrt(#)", operand()))
                .add(1, () -> Code.of("# / (float) Math.sqrt(# + #)", operand(), operand(), operand()))
                .make();
    }

    private String operand() {
        return dice.oneIn(3) ? "a.get(row + j)" : dice.pick(floats);
    }
}
