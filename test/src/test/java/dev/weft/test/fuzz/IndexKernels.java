package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.Code.statement;

import dev.weft.test.fuzz.Type.Primitive;
import java.util.ArrayList;
import java.util.List;

/**
 * Kernels of the indices that a shortcut proves at launch, and of near misses. They are small, because one index that
 * is out of bounds keeps a launch off the shortcut, and would hide a wrong proof of another.
 */
final class IndexKernels {
    private static final List<String> POSITIONS = List.of("it.x()", "it.y()", "it.index()");
    private static final List<String> IN_GROUPS = List.of(
            "it.localX()",
            "it.localIndex()",
            "it.groupX()",
            "it.groupIndex()",
            "(it.subGroup().index() * it.subGroup().size() + it.subGroup().lane())");
    private static final List<String> SHARED =
            List.of("n", "m", "k", "it.sizeX()", "it.size()", "a.length()", "Gap.WIDE.size", "gap.size");

    private final Dice dice;
    private final boolean groups;
    private int names;

    /** The variables that may be read, and those that may be assigned. */
    private record Names(List<String> readable, List<String> assignable, boolean inLoop) {
        Names inner(boolean loop) {
            return new Names(new ArrayList<>(readable), new ArrayList<>(assignable), inLoop || loop);
        }
    }

    private IndexKernels(long seed) {
        dice = new Dice(seed);
        groups = dice.oneIn(3);
    }

    /** Its size is the shape of the groups that launches must ask for, if any. */
    static RandomKernel of(long seed) {
        IndexKernels generator = new IndexKernels(seed);
        List<Long> shape = generator.dice.pick(
                generator.groups
                        ? List.of(List.of(4L), List.of(6L), List.of(4L, 2L))
                        : List.of(List.of(), List.of(2L)));
        boolean isDeclared = generator.dice.oneIn(2);
        return new RandomKernel(
                Family.INDICES,
                seed,
                isDeclared ? List.of() : shape,
                generator.members(isDeclared ? shape : List.of()));
    }

    /** With {@code only} at an item's index, that item alone does anything, so its fault is the launch's. */
    private Code members(List<Long> declaredGroups) {
        return Code.of(
                """
                static int at(int row, int width, int column) {
                return row * width + column;
                }
                static final int[] STEPS = {0, 1, -1, 3};
                static int wrap(int i, int size) {
                if (i < 0) return i + size;
                return i < size ? i : i - size;
                }
                public enum Gap {
                NARROW(1), WIDE(5), BACK(-2);
                final int size;
                Gap(int size) { this.size = size; }
                }
                @Kernel(groupSize = {#})
                public static void run(# it, long only, int n, int m, long k, Gap gap, IntArray a, IntView2 v, IntArray out) {
                if (only >= 0 && it.index() != only) return;
                int fuel = 0;
                #}
                """,
                Code.commas(declaredGroups),
                groups ? "GroupItem" : "WorkItem",
                block(new Names(new ArrayList<>(), new ArrayList<>(), false), 3));
    }

    private List<Code> block(Names scope, int depth) {
        List<Code> body = new ArrayList<>(dice.repeat(0, 3, () -> preamble(scope)));
        body.add(dice.choice()
                .add(3, () -> access(scope))
                .add(1, () -> gather(scope))
                .add(1, () -> search(scope))
                .addIf(depth > 0, 3, () -> branch(scope, depth - 1))
                .addIf(depth > 0, 3, () -> loop(scope, depth - 1))
                .make());
        body.addAll(dice.oneIn(5) ? List.of(preamble(scope), access(scope)) : List.of());
        return body;
    }

    private Code preamble(Names scope) {
        return dice.choice()
                .add(4, () -> declaration(scope))
                .addIf(
                        !scope.assignable().isEmpty(),
                        2,
                        () -> statement(
                                "if (#) # = (int) #;",
                                condition(scope, 1),
                                dice.pick(scope.assignable()),
                                number(scope, 1)))
                .addIf(
                        !scope.assignable().isEmpty(),
                        2,
                        () -> statement(
                                "# # (int) #;", dice.pick(scope.assignable()), dice.pick("=", "+="), number(scope, 1)))
                .add(
                        2,
                        () -> statement(
                                "if (#) #;",
                                condition(scope, 1),
                                scope.inLoop() ? dice.pick("break", "continue") : "return"))
                .make();
    }

    private Code declaration(Names scope) {
        String name = "v" + names++;
        Code code = statement(dice.pick("int # = (int) #;", "long # = #;"), name, number(scope, 2));
        scope.readable().add(name);
        scope.assignable().add(name);
        return code;
    }

    private Code branch(Names scope, int depth) {
        Code condition = condition(scope, 2);
        List<Code> inner = block(scope.inner(false), depth);
        return statement(dice.pick("if (#) {\n#}", "if (#) {\nfuel++;\n} else {\n#}"), condition, inner);
    }

    private Code loop(Names scope, int depth) {
        String name = "i" + names++;
        boolean rises = !dice.oneIn(3);
        Code start = rises && dice.oneIn(2) ? Code.of("0") : number(scope, 1);
        Code limit = number(scope, 1);
        String test = rises ? dice.pick("<", "<=") : dice.pick(">", ">=");
        String step = rises ? dice.pick("++", "++", " += 4", " *= 2", " += m") : dice.pick("--", " >>= 1", " -= m");
        Names inner = scope.inner(true);
        inner.readable().addAll(List.of(name, name));
        return statement(
                "for (# # = (int) #; # # #; ##) {\nif (++fuel > 50) break;\n#}",
                dice.pick("int", "long"),
                name,
                start,
                name,
                test,
                limit,
                name,
                step,
                block(inner, depth));
    }

    /** A loop with nothing but loads, whose indices come from memory. */
    private Code gather(Names scope) {
        String hash = "h" + names++;
        return statement(
                """
                int # = 0;
                for (# g = (int) Math.max(#, -2); g < #; g += #) {
                # = 31 * # + a.get(#) + a.get(g);
                }
                out.set(it.index(), #);
                """,
                hash,
                dice.pick("int", "long"),
                number(scope, 1),
                dice.pick("n + 9", "it.sizeX() * 3", "m"),
                dice.between(1, 3),
                hash,
                hash,
                dice.pick("a.get(g) % 11", "(" + hash + " & 15) + g", "v.get(g, 1) >> 12"),
                hash);
    }

    /** A binary search, or nearly one. */
    private Code search(Names scope) {
        return statement(
                """
                for (# low = (int) #, high = (int) #; #; ) {
                var middle = #;
                if (++fuel > 50) break;
                if (a.get(middle) % 3 == 0) low = middle #; else high = middle #;
                out.set(it.index(), out.get(it.index()) * 31 + (int) middle);
                }
                """,
                dice.pick("int", "int", "long"),
                dice.oneIn(2) ? Code.of("0") : number(scope, 0),
                number(scope, 1),
                dice.pick("low < high", "low <= high", "high - low > 1", "low != high"),
                dice.pick("(low + high) >>> 1", "(low + high + 1) / 2", "low + (high - low) / 2", "low + high / 2"),
                dice.pick("+ 1", "+ 1", "", "- 1"),
                dice.pick("", "", "- 1", "+ 1"));
    }

    private Code access(Names scope) {
        Code value = dice.choice()
                .add(6, () -> Code.of("a.get(#)", number(scope, 2)))
                .add(1, () -> Code.of("a.getInt4(# * #).w()", number(scope, 1), dice.pick("4", "n", "8 + m")))
                .add(
                        1,
                        () -> Code.of(
                                "a.slice(#, #).get(#)",
                                number(scope, 1),
                                dice.pick("a.length()", "n + 20", "it.x() + 9"),
                                number(scope, 1)))
                .add(2, () -> Code.of("v.get(#, #)", number(scope, 1), number(scope, 1)))
                .add(1, () -> Code.of("(int) (1000 / #)", number(scope, 0)))
                .make();
        return statement("out.set(it.index(), out.get(it.index()) * 31 + #);", value);
    }

    private Code condition(Names scope, int depth) {
        return dice.choice()
                .add(
                        6,
                        () -> Code.of(
                                "# # #",
                                number(scope, dice.between(0, 1)),
                                dice.pick("<", "<=", ">", ">=", "==", "!="),
                                number(scope, 0)))
                .addIf(groups, 2, () -> Code.of("it.inRange()"))
                .add(1, () -> Code.of("# # #", shared(), dice.pick("<", "==", "!="), shared()))
                .addIf(depth > 0, 1, () -> Code.of("a.get(#) % 2 == 0", number(scope, 0)))
                .addIf(
                        depth > 0,
                        2,
                        () -> Code.of(
                                "(# # #)",
                                condition(scope, depth - 1),
                                dice.pick("&&", "||", "&", "|"),
                                condition(scope, depth - 1)))
                .addIf(depth > 0, 1, () -> Code.of("!(#)", condition(scope, depth - 1)))
                .make();
    }

    private Code number(Names scope, int depth) {
        if (depth == 0 || dice.oneIn(6)) {
            return dice.oneIn(3) ? shared() : varying(scope);
        }
        Code left = number(scope, depth - 1);
        return dice.choice()
                .add(4, () -> term("(# + #)", left, number(scope, depth - 1)))
                .add(3, () -> term(dice.pick("(# - #)", "(-# + #)"), left, shared()))
                .add(3, () -> term("(# * #)", left, dice.oneIn(4) ? varying(scope) : shared()))
                .add(
                        2,
                        () -> term(
                                "(# # #)",
                                left,
                                dice.pick("/", "%", "&"),
                                dice.pick(List.of(Code.of("#", dice.between(1, 12)), number(scope, 0)))))
                .add(1, () -> term("(# #)", left, dice.pick("<< 2", ">> 1", ">>> 1", "& -4", "* -2 + 40")))
                .add(2, () -> term("Math.#(#, #)", dice.pick("min", "max"), left, number(scope, depth - 1)))
                .add(2, () -> term("(# ? # : #)", condition(scope, 0), left, number(scope, depth - 1)))
                .add(1, () -> term("at((int) #, n, (int) #)", left, number(scope, 0)))
                .add(1, () -> term("wrap((int) #, (int) #)", left, shared()))
                .add(1, () -> term("(# - STEPS[(int) # & 3])", left, number(scope, 0)))
                .add(1, () -> term("((int) #)", left))
                .make();
    }

    private Code varying(Names scope) {
        boolean named = !scope.readable().isEmpty() && !dice.oneIn(3);
        return term("#", dice.pick(named ? scope.readable() : groups && dice.oneIn(2) ? IN_GROUPS : POSITIONS));
    }

    private Code shared() {
        return term("#", dice.oneIn(2) ? dice.between(0, 9) : dice.pick(dice.oneIn(4) ? SHARED : SHARED.subList(0, 3)));
    }

    private static Code term(String pattern, Object... arguments) {
        return Code.expression(Primitive.INT, pattern, arguments);
    }
}
