package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.Code.statement;

import java.util.ArrayList;
import java.util.List;

/**
 * Short kernels that read anywhere under branches and store to one element, most of which a shortcut interleaves. That
 * element is {@code out[p]}, and {@code same} may be {@code out}.
 */
final class NeighbourKernels {
    /** Groups, and the range's axes after x. Most groups are narrow, so that a short row reaches every lane. */
    private record Shape(String groups, List<Long> rows) {}

    private static final List<Shape> SHAPES = List.of(
            new Shape("", List.of()),
            new Shape("7", List.of()),
            new Shape("4, 2", List.of(3L)),
            new Shape("3, 2, 1", List.of(3L, 2L)));

    private final Dice dice;
    private final Buffer output;
    private int names;
    private int spareStores = 1;

    private NeighbourKernels(long seed) {
        dice = new Dice(seed);
        output = output(seed);
    }

    static Buffer output(long seed) {
        return Buffer.ALL.get(Math.floorMod(seed, Buffer.ALL.size()));
    }

    /** Without checks, more branches are run both ways. */
    static boolean isChecked(long seed) {
        return seed % 3 != 0;
    }

    static RandomKernel of(long seed) {
        NeighbourKernels generator = new NeighbourKernels(seed);
        Shape shape = generator.dice.pick(SHAPES);
        return new RandomKernel(
                Family.NEIGHBOURS, seed, shape.rows(), generator.members(shape.groups(), isChecked(seed)));
    }

    private Code members(String groups, boolean checked) {
        List<String> readable = new ArrayList<>(List.of("m", "m", "x", "n", "(int) i", "it.y()"));
        return Code.of(
                """
                static final int[] TABLE = {5, -3, 8, 1};
                @Kernel(groupSize = {#}, checked = #)
                public static void run(WorkItem it, int n, IntArray places, IntArray links, IntArray in, ShortArray few,
                IntView2 view, #Array out, #Array same) {
                long i = it.index();
                int x = it.x();
                long p = #;
                int m = in.get(i);
                ##}
                """,
                groups,
                checked,
                output.stem,
                output.stem,
                dice.pick("i", "it.size() - 1 - i", "places.get(i)"),
                dice.repeat(1, 3, () -> step(readable, 2)),
                dice.oneIn(2) ? store(readable) : statement("if (#) #", condition(readable), store(readable)));
    }

    private List<Code> block(List<String> outer, int depth) {
        List<String> readable = new ArrayList<>(outer);
        return dice.repeat(1, 2, () -> step(readable, depth));
    }

    private Code step(List<String> readable, int depth) {
        return dice.choice()
                .add(3, () -> statement("m = 31 * m + #;", value(readable)))
                .add(3, this::guardedLoad)
                .add(2, () -> declaration(readable))
                .addIf(spareStores > 0, 4, () -> spareStore(readable))
                .addIf(depth > 0, 3, () -> statement("if (#) {\n#}", condition(readable), block(readable, depth - 1)))
                .addIf(
                        depth > 0,
                        3,
                        () -> statement(
                                "if (#) {\n#} else {\n#}",
                                condition(readable),
                                block(readable, depth - 1),
                                block(readable, 0)))
                .add(1, () -> statement("if (#) return;", condition(readable)))
                .make();
    }

    /** Each would be out of bounds without its guard, and a link far enough to end the process. */
    private Code guardedLoad() {
        return statement(dice.pick(
                "if (i > 0) m += in.get(i - 1);",
                "if (x < it.sizeX() - 1) m -= view.get(it.y(), x + 1);",
                "if (x < n) m ^= few.get(x);",
                "if (links.get(i) >= 0) m += in.get(links.get(i));"));
    }

    private Code declaration(List<String> readable) {
        String name = "v" + names++;
        Code code = dice.oneIn(2)
                ? statement("int # = #;", name, value(readable))
                : statement(
                        "int #;\nif (#) # = #;\nelse # = #;",
                        name,
                        condition(readable),
                        name,
                        value(readable),
                        name,
                        value(readable));
        readable.addAll(List.of(name, name));
        return code;
    }

    /** A kernel with more than two stores is not interleaved. */
    private Code spareStore(List<String> readable) {
        spareStores--;
        return statement("#m += #;", store(readable), dice.pick("1", "(int) same.get(p)"));
    }

    private Code store(List<String> readable) {
        return statement("out.set(p, (#) ((m + #) % 251));", output.element, value(readable));
    }

    private Code condition(List<String> readable) {
        return dice.oneIn(2)
                ? Code.of("(# & #) != 0", value(readable), dice.pick("1", "3", "6"))
                : Code.of("x # #", dice.pick("<", "<=", ">", ">="), dice.pick("n", "2", "it.sizeX() - 2"));
    }

    private Code value(List<String> readable) {
        return dice.choice()
                .add(8, () -> Code.of("#", dice.pick(readable)))
                .add(2, () -> Code.of("(int) same.get(p)"))
                .add(2, () -> Code.of("view.get(it.y(), x)"))
                .add(1, () -> Code.of("(x > 1 ? in.get(i - 2) : #)", dice.pick(readable)))
                .add(1, () -> Code.of("TABLE[# & 3]", dice.pick(readable)))
                .add(1, () -> Code.of("# / #", dice.pick(readable), dice.pick("3", "-1", "((m & 7) + 1)")))
                .make();
    }
}
