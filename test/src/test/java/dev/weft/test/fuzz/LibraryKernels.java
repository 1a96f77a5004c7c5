package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.Code.statement;
import static dev.weft.test.fuzz.Type.Primitive.BOOLEAN;
import static dev.weft.test.fuzz.Type.Primitive.DOUBLE;
import static dev.weft.test.fuzz.Type.Primitive.INT;
import static dev.weft.test.fuzz.Type.Primitive.LONG;

import dev.weft.test.fuzz.Scope.Variable;
import dev.weft.test.fuzz.Type.Primitive;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Kernels as a library has them: generic, or templates, or both, with arguments of every kind. The class's own {@code run} makes
 * those arguments from the plain ones of {@link RandomKernel#parameters}.
 */
final class LibraryKernels {
    /** A bound of the type parameter, and the buffers that are within it. */
    private record Bound(String name, List<Buffer> buffers) {}

    private static final List<Bound> BOUNDS = List.of(
            new Bound("Real", List.of(Buffer.FLOATS, Buffer.DOUBLES)),
            new Bound("FloatLike", List.of(Buffer.HALVES, Buffer.BFLOATS, Buffer.FLOATS)),
            new Bound("Integral", List.of(Buffer.BYTES, Buffer.SHORTS, Buffer.INTS, Buffer.LONGS)));

    private static final List<String> FIXED = List.of(
            "record Pair<A, B>(A first, B second) {}",
            "interface Step<N> { N after(N value, int turn); }",
            "record Scheme<N>(int width, Step<N> step, LongUnaryOperator mix) {}",
            "interface Ring<T> { T plus(T other); T times(T other); }",
            """
            record Whole(long value) implements Ring<Whole> {
                public Whole plus(Whole other) { return new Whole(value + other.value); }
                public Whole times(Whole other) { return new Whole(value * other.value); }
            }""",
            """
            record Dual<T extends Ring<T>>(T value, T slope) implements Ring<Dual<T>> {
                public Dual<T> plus(Dual<T> other) { return new Dual<>(value.plus(other.value), slope.plus(other.slope)); }
                public Dual<T> times(Dual<T> other) {
                    return new Dual<>(value.times(other.value), value.times(other.slope).plus(slope.times(other.value)));
                }
            }""",
            "static <T extends Ring<T>> T power(T base, int exponent) { return exponent == 1 ? base : base.times(power(base, exponent - 1)); }",
            "static Dual<Whole> dual(long value, long slope) { return new Dual<>(new Whole(value), new Whole(slope)); }");

    private static final int VIEWS = 14;

    final RandomKernel kernel;

    private final Program program;
    private final Dice dice;
    private final Bound bound;
    private final Buffer buffer;
    private final boolean isTemplate;
    private final boolean isGeneric;
    private final boolean cooperates;
    private final Type sealed;
    private final Type first;
    private final Type second;

    /** The type of the numbers: the type parameter, or one record. */
    private final String number;

    LibraryKernels(long seed) {
        program = new Program(seed);
        dice = program.dice;
        List<Code> members = new ArrayList<>(new Members(program).all());
        FIXED.forEach(member -> members.add(statement("#", member)));
        bound = dice.pick(BOUNDS);
        buffer = dice.pick(bound.buffers);
        isTemplate = !dice.oneIn(3);
        isGeneric = !isTemplate || dice.oneIn(2);
        cooperates = dice.oneIn(3);
        number = isGeneric ? "N" : buffer.number();
        sealed = program.sealed.getFirst();
        first = program.valueType();
        second = dice.oneIn(3) ? sealed : program.valueType();
        members.add(statement("record Row(# kind, @Length(2) int[] lanes) {}", sealed));
        members.add(statement(
                "record Grid(#) {}",
                Code.commas(IntStream.range(0, VIEWS)
                        .mapToObj(i -> "IntView2 v" + i)
                        .toList())));
        // The host's code and the factory come first, since only the kernel itself may fault.
        members.add(host(RandomKernel.className(seed) + "Kernels"));
        members.add(factory());
        members.add(kernel());
        kernel = new RandomKernel(Family.LIBRARY, seed, List.of(24L), Code.of("#", members));
    }

    private Code host(String launchers) {
        Scope scope = RandomKernel.withScalars(new Scope(program.tables, List.of()));
        Scope each = scope.block().with(new Variable("each", INT, false));
        String pair = pair();
        Code arguments = Code.commas(List.of(
                isTemplate ? launchers + ".scheme(numbers.load(0), anInt, aLong, fixed)" : "numbers.load(0), fixed",
                "numbers",
                of(sealed, scope),
                newPair(scope),
                "SealedArray.of(device, kinds), StructArray.of(device, rows)",
                "StructArray.of(device, new StructType<" + pair + ">() {}, pairs)",
                dice.oneIn(2) ? "null" : "fixed",
                "new IntArray[] {fixed, fixed.slice(1, 9), fixed.slice(5, 20)}",
                Code.of(
                        "new Grid(#)",
                        Code.commas(IntStream.range(0, VIEWS)
                                .mapToObj(i -> "fixed.slice(%d, %d).view(4, 4)%s"
                                        .formatted(i, i + 16, dice.oneIn(2) ? ".transposed()" : ""))
                                .toList())),
                "new dev.weft.test.fuzz.Foreign(aShort, aLong)"));
        return Code.of(
                """
                public static void run(Device device, Range range, #) {
                # numbers = #.allocateLike(#.length());
                numbers.copyFrom(#);
                IntArray fixed = IntArray.of(device, ints.toArray());
                #[] kinds = new #[#];
                Row[] rows = new Row[kinds.length];
                java.util.List<#> pairs = new java.util.ArrayList<>();
                for (int at = 0; at < kinds.length; at++) {
                int each = at;
                kinds[each] = #;
                rows[each] = new Row(#, new int[] {each, #});
                pairs.add(#);
                }
                #.work(device, range, #, #);
                }
                """,
                Code.commas(RandomKernel.parameters()),
                buffer.stem + "Array",
                buffer,
                buffer,
                buffer,
                sealed,
                sealed,
                Buffer.ROWS,
                pair,
                of(sealed, each),
                of(sealed, each),
                of(INT, each),
                newPair(each),
                launchers,
                Code.commas(RandomKernel.parameters().stream()
                        .map(declared -> declared.substring(declared.indexOf(' ') + 1))
                        .toList()),
                arguments);
    }

    /** A generic template may be given one instance. */
    private Code factory() {
        boolean hasParameter = isGeneric && !(isTemplate && dice.oneIn(2));
        String own = hasParameter ? "N" : buffer.number();
        Scope scope = new Scope(program.tables, List.of())
                .with(new Variable("anInt", INT, false))
                .with(new Variable("aLong", LONG, false));
        return Code.of(
                """
                #static #Scheme<#> scheme(# start, int anInt, long aLong, IntArray table) {
                return new Scheme<>(#, (value, turn) -> #, operand -> table.get(operand & 7) + #);
                }
                """,
                isTemplate ? "@Specialize\n" : "",
                hasParameter ? typeParameter() : "",
                own,
                own,
                dice.between(1, 4),
                arithmetic(List.of("start", "value"), scope.block().with(new Variable("turn", INT, false)), 2),
                of(LONG, scope.block().with(new Variable("operand", LONG, false))));
    }

    private Code kernel() {
        boolean checked = !dice.oneIn(3);
        Scope scope = RandomKernel.withScalars(new Scope(program.tables, Buffer.ALL));
        List<Variable> given = scope.variables(_ -> true);
        scope.with(new Variable("chosen", sealed, false)).with(new Variable("place", INT, false));
        List<Code> body = new ArrayList<>(List.of(
                Code.of("int place = (int) it.index();\nlong row = place * #;\n", Buffer.ROW_LENGTH),
                Code.of(isTemplate ? "" : "Scheme<N> scheme = scheme(start, anInt, aLong, table);\n")));
        body.add(program.statements.arrayDeclaration(new Type.Array(INT, 1), scope));
        if (checked && dice.oneIn(4)) {
            program.hazards = new Hazards(program, dice.between(0, 23));
        }
        body.add(numbers(scope));
        // An argument may be null only if the kernel tests it.
        body.add(declare(INT, Code.of("optional == null ? # : optional.get(#)", of(INT, scope), index(scope)), scope));
        for (int left = dice.between(3, 5); left > 0; left--) {
            body.add(use(scope));
            body.addAll(program.statements.block(scope, 0, 1, 2));
        }
        scope.variables(variable -> !given.contains(variable))
                .forEach(variable -> body.add(program.statements.observation(variable)));
        return Code.of(
                """
                @SuppressWarnings({"unchecked", "rawtypes"})
                @Kernel(checked = ##)
                static #void work(# it, #, #, NumArray<#> numbers, # chosen, # pair, SealedArray<#> kinds, StructArray<Row> rows, \
                StructArray<#> pairs, IntArray optional, IntArray[] several, Grid grid, dev.weft.test.fuzz.Foreign foreign) {
                #}
                """,
                checked,
                cooperates ? ", groupSize = " + dice.pick("8", "12", "24") : "",
                isGeneric ? typeParameter() : "",
                cooperates ? "GroupItem" : "WorkItem",
                Code.commas(RandomKernel.parameters()),
                isTemplate ? "Scheme<" + number + "> scheme" : "N start, IntArray table",
                number,
                sealed,
                pair(),
                sealed,
                pair(),
                body);
    }

    /** A private array that the scheme sizes, carried round a loop. */
    private Code numbers(Scope scope) {
        List<String> atoms = List.of(
                "numbers.load(row + (turn & 3))", "state[turn % state.length]", "scheme.step().after(state[0], turn)");
        return statement("""
                {
                #[] state = numbers.load(row).repeat(scheme.width());
                for (int turn = 0, turns = #; turn <= turns; turn++) {
                #[] next = state.clone();
                next[(turn + 1) % next.length] = #;
                numbers.store(row + (turn & 3), next[0]);
                state = next;
                }
                for (# each : state) {
                note(out, row, each.doubleValue());
                }
                note(out, row + 1, scheme.mix().applyAsLong(numbers.load(row + 1).longValue()));
                }""", number, index(scope), number, arithmetic(atoms, scope.lambda(), 2), number);
    }

    private Code arithmetic(List<String> atoms, Scope scope, int depth) {
        if (depth == 0) {
            return Code.of("#", dice.pick(atoms));
        }
        Supplier<Code> operand = () -> arithmetic(atoms, scope, dice.between(0, depth - 1));
        return dice.choice()
                .add(
                        4,
                        () -> Code.of(
                                "#.#(#)",
                                operand.get(),
                                dice.pick("plus", "minus", "times", "min", "max"),
                                operand.get()))
                .add(1, () -> Code.of("#.#()", operand.get(), dice.pick("negate", "abs")))
                .add(1, () -> Code.of("#.valueOf(#)", dice.pick(atoms), of(program.promoted(), scope)))
                .add(
                        1,
                        () -> Code.of(
                                "(#.#(#) ? # : #)",
                                operand.get(),
                                dice.pick("lessThan", "atLeast", "equalTo"),
                                operand.get(),
                                operand.get(),
                                operand.get()))
                .addIf(!bound.name.equals("Integral"), 1, () -> Code.of("#.div(#)", operand.get(), operand.get()))
                .addIf(
                        bound.name.equals("Real"),
                        1,
                        () -> Code.of("#.sqrt().times(#)", operand.get(), of(DOUBLE, scope)))
                .make();
    }

    /** Statements that use one of the arguments, and give the scope what they find. */
    private Code use(Scope scope) {
        return dice.choice()
                .add(
                        2,
                        () -> Code.of(
                                "##",
                                statement("if (#) {\nkinds.set(place, #);\n}", of(BOOLEAN, scope), of(sealed, scope)),
                                declare(sealed, Code.of("kinds.get(place)"), scope)))
                .add(
                        2,
                        () -> Code.of(
                                "###",
                                statement(
                                        "rows.set(place, new Row(#, new int[] {rows.get(place).lanes()[# & 1], #}));",
                                        dice.oneIn(2) ? Code.of("rows.get(place).kind()") : of(sealed, scope),
                                        of(INT, scope),
                                        of(INT, scope)),
                                declare(INT, Code.of("rows.get(place).lanes()[# & 1]", of(INT, scope)), scope),
                                declare(sealed, Code.of("rows.get(place).kind()"), scope)))
                .add(
                        2,
                        () -> Code.of(
                                "##",
                                statement("if (#) {\npairs.set(place, #);\n}", of(BOOLEAN, scope), anyPair(scope)),
                                takeApart(Code.of("pairs.get(place)"), scope)))
                .add(3, () -> privatePairs(scope))
                .addIf(cooperates, 4, () -> localPairs(scope))
                .addIf(
                        cooperates,
                        2,
                        () -> statement(
                                "if (it.localIndex() / it.subGroup().size() % 2 == #) {\nit.subGroup().barrier();\n}",
                                dice.between(0, 1)))
                .add(
                        1,
                        () -> declare(
                                INT,
                                Code.of(
                                        "several[java.util.Objects.checkIndex(# % several.length, 3)].get(#)",
                                        index(scope), index(scope)),
                                scope))
                .add(
                        1,
                        () -> declare(
                                INT,
                                Code.of(
                                        "(# ? grid.v#() : grid.v#()).get(#, #)",
                                        of(BOOLEAN, scope),
                                        dice.between(0, VIEWS - 1),
                                        dice.between(0, VIEWS - 1),
                                        index(scope),
                                        index(scope)),
                                scope))
                .add(
                        1,
                        () -> declare(
                                LONG,
                                Code.of(
                                        "foreign.equals(new dev.weft.test.fuzz.Foreign(aShort, #)) ? foreign.tag() : foreign.hashCode()",
                                        of(LONG, scope)),
                                scope))
                .add(
                        1,
                        () -> declare(
                                LONG,
                                Code.of(
                                        "power(new Dual<>(dual(#, 1), dual(1, #)), #).slope().slope().value()",
                                        of(LONG, scope),
                                        of(LONG, scope),
                                        dice.between(2, 3)),
                                scope))
                .make();
    }

    private Code privatePairs(Scope scope) {
        String name = program.name("pairs");
        return Code.of(
                "#[] # = new Pair[4];\njava.util.Arrays.fill(#, #);\n##",
                pair(),
                name,
                name,
                anyPair(scope),
                dice.repeat(0, 2, () -> statement("#[#] = #;", name, index(scope), anyPair(scope))),
                takeApart(Code.of("#[#]", name, index(scope)), scope));
    }

    /** An example cannot show a sealed interface, so these hold a number beside the first. */
    private Code localPairs(Scope scope) {
        String name = program.name("shared");
        return Code.of(
                """
                var # = it.localStructs(new Pair<#, #>(#, numbers.zero()), it.groupSize());
                #.set(it.localIndex(), new Pair<>(#, numbers.load(row)));
                it.barrier();
                note(out, row, #.get((it.localIndex() + #) % it.groupSize()).second().doubleValue());
                #""",
                name,
                boxed(first),
                number,
                first.zero(),
                name,
                exactly(first, scope),
                name,
                dice.between(1, 7),
                declare(first, Code.of("#.get(it.groupSize() - 1 - it.localIndex()).first()", name), scope));
    }

    private Code takeApart(Code pair, Scope scope) {
        String name = program.name("taken");
        return Code.of(
                "var # = #;\n##",
                name,
                pair,
                declare(first, Code.of("#.first()", name), scope),
                declare(second, Code.of("#.second()", name), scope));
    }

    private Code anyPair(Scope scope) {
        return dice.oneIn(2) ? newPair(scope) : Code.of(dice.pick("pair", "pairs.get(place)"));
    }

    private Code newPair(Scope scope) {
        return Code.of("new #(#, #)", pair(), exactly(first, scope), exactly(second, scope));
    }

    private Code declare(Type type, Code value, Scope scope) {
        Variable variable = new Variable(program.variableName(), type, true);
        scope.with(variable);
        return statement("# # = #;", type, variable.name(), value);
    }

    private String pair() {
        return "Pair<" + boxed(first) + ", " + boxed(second) + ">";
    }

    private String typeParameter() {
        return "<N extends " + bound.name + "<N>> ";
    }

    private static String boxed(Type type) {
        return type instanceof Primitive primitive
                ? MethodType.methodType(Class.forPrimitiveName(primitive.toString()))
                        .wrap()
                        .returnType()
                        .getSimpleName()
                : type.toString();
    }

    /** Java widens an argument or boxes it, but not both. */
    private Code exactly(Type type, Scope scope) {
        return Code.of("(#) #", type, of(type, scope));
    }

    private Code index(Scope scope) {
        return program.expressions.index(scope, 0);
    }

    private Code of(Type type, Scope scope) {
        return program.expressions.of(type, scope, 1);
    }
}
