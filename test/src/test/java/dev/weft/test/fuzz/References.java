package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.Code.expression;
import static dev.weft.test.fuzz.Code.statement;
import static dev.weft.test.fuzz.Type.Primitive.BOOLEAN;
import static dev.weft.test.fuzz.Type.Primitive.INT;
import static dev.weft.test.fuzz.Type.Primitive.LONG;

import dev.weft.test.fuzz.Scope.Variable;
import dev.weft.test.fuzz.Type.Primitive;
import java.util.ArrayList;
import java.util.List;

/** Random code about references: sealed interfaces and patterns, nulls, mutable objects, and arrays as values. */
record References(Program program) {
    private static final Type METER = new Type.Meter();
    private static final Type WHOLE_ARRAY = new Type.WholeArray();

    static final List<String> FIXED = List.of("""
            static class Meter {
                final int[] bins = new int[4];
                long total;
                Line last;
                Meter(long start) { total = start; }
                long add(long value) {
                    bins[(int) value & 3]++;
                    last = last == null ? new Line((int) value, 1) : last.then(new Line(3, (int) total));
                    return total += value;
                }
                long digest() { return total + java.util.Arrays.hashCode(bins) + java.util.Objects.hashCode(last); }
            }""", """
            static final class Doubler extends Meter {
                Doubler(long start) { super(start); add(1); }
                long add(long value) { return super.add(2 * value) - 1; }
            }""", """
            static LongUnaryOperator iterate(LongUnaryOperator f, int times) {
                return times == 1 ? f : iterate(f, times - 1).andThen(f);
            }""");

    /** Only the kernels that have {@link Members} have all that this code needs. */
    boolean isDeclared() {
        return !program.sealed.isEmpty();
    }

    Type type() {
        Type sealed = dice().pick(program.sealed);
        return switch (dice().between(0, 5)) {
            case 0, 1 -> sealed;
            case 2 -> new Type.OrNull(sealed);
            case 3 ->
                new Type.OrNull(
                        program.records.isEmpty() || dice().oneIn(4) ? new Type.Suit() : dice().pick(program.records));
            default -> WHOLE_ARRAY;
        };
    }

    /** The plainest way to make one, from operands of this depth. */
    Code creation(Type type, Scope scope, int depth) {
        return switch (type) {
            case Type.Sealed sealed -> expression(type, "((#) #)", type, of(dice().pick(sealed.cases()), scope, depth));
            case Type.OrNull(Type object) ->
                dice().oneIn(3) ? Code.of(type.zero()) : expression(type, "#", of(object, scope, depth));
            case Type.Meter _ -> expression(type, "new #(#)", dice().pick("Meter", "Doubler"), of(LONG, scope, depth));
            default -> wholeArray(scope, depth);
        };
    }

    private Code wholeArray(Scope scope, int depth) {
        int length = Type.Array.LENGTH;
        List<Variable> arrays = writableArrays(scope);
        return dice().choice()
                .add(
                        3,
                        () -> expression(
                                WHOLE_ARRAY,
                                "(new int[] {#})",
                                Code.commas(dice().repeat(length, length, () -> of(INT, scope, 0)))))
                .addIf(
                        !arrays.isEmpty(),
                        2,
                        () -> expression(WHOLE_ARRAY, "#", dice().pick(arrays).name()))
                .addIf(depth > 0, 2, () -> expression(WHOLE_ARRAY, "#.clone()", of(WHOLE_ARRAY, scope, depth - 1)))
                .addIf(
                        depth > 0,
                        1,
                        () -> expression(
                                WHOLE_ARRAY,
                                "java.util.Arrays.copyOfRange(#, 1, 5)",
                                of(WHOLE_ARRAY, scope, depth - 1)))
                .make();
    }

    /** Expressions that take a reference apart. */
    void offer(Dice.Choice choice, Type type, Scope scope, int depth) {
        if (!isDeclared()) {
            return;
        }
        Type.Sealed sealed = dice().pick(program.sealed);
        List<Variable> meters = scope.variables(variable -> variable.type().equals(METER));
        boolean mayBeNull = type instanceof Type.Sealed || type instanceof Type.Struct || type instanceof Type.Suit;
        choice.addIf(depth > 0 && type instanceof Primitive, 1, () -> patternSwitch(sealed, type, scope, depth))
                .addIf(type instanceof Primitive, 1, () -> patternTest(sealed, type, scope, depth))
                .addIf(
                        mayBeNull,
                        2,
                        () -> expression(
                                type,
                                "java.util.Objects.<#>requireNonNullElse(#, #)",
                                type,
                                of(new Type.OrNull(type), scope, depth),
                                of(type, scope, 0)))
                .addIf(type == BOOLEAN, 3, () -> comparison(type(), scope, depth))
                .addIf(
                        type == INT,
                        2,
                        () -> expression(
                                type, "#[#]", of(WHOLE_ARRAY, scope, depth), program.expressions.index(scope, 0)))
                .addIf(
                        type == LONG,
                        2,
                        () -> expression(type, "#.weigh(#)", of(sealed, scope, depth), of(LONG, scope, 0)))
                .addIf(
                        type == LONG,
                        1,
                        () -> expression(type, "#.rank(#)", of(new Type.Suit(), scope, depth), of(LONG, scope, 0)))
                .addIf(type == LONG, 2, () -> composition(scope, depth))
                .addIf(
                        type == LONG && !meters.isEmpty(),
                        5,
                        () -> expression(
                                type,
                                dice().pick("#.add(#)", "(#.total ^= #)", "(#.total++ + #)"),
                                dice().pick(meters).name(),
                                of(LONG, scope, depth)));
    }

    private Code comparison(Type type, Scope scope, int depth) {
        Code left = of(type, scope, depth);
        if (type instanceof Type.WholeArray) {
            return expression(
                    BOOLEAN, dice().pick("(# == #)", "java.util.Arrays.equals(#, #)"), left, of(type, scope, 0));
        }
        return type instanceof Type.OrNull && !dice().oneIn(3)
                ? expression(BOOLEAN, "(# # null)", left, dice().pick("==", "!="))
                : expression(BOOLEAN, "java.util.Objects.equals(#, #)", left, of(type, scope, 0));
    }

    private Code composition(Scope scope, int depth) {
        Variable operand = new Variable(program.variableName(), LONG, false);
        Code function =
                Code.of("# -> #", operand.name(), of(LONG, scope.lambda().with(operand), 0));
        return expression(
                LONG,
                "iterate(# ? (LongUnaryOperator) # : Long::reverse, #).applyAsLong(#)",
                of(BOOLEAN, scope, 0),
                function,
                dice().between(1, 3),
                of(LONG, scope, depth));
    }

    private Code patternTest(Type.Sealed sealed, Type type, Scope scope, int depth) {
        Scope matched = scope.block();
        Code subject = of(new Type.OrNull(sealed), scope, depth);
        Code pattern = pattern(dice().pick(sealed.cases()), matched, false);
        return expression(
                type,
                "(# instanceof # && # ? # : #)",
                subject,
                pattern,
                of(BOOLEAN, matched, 0),
                of(type, matched, 0),
                of(type, scope, 0));
    }

    private Code patternSwitch(Type.Sealed sealed, Type type, Scope scope, int depth) {
        boolean takesNull = dice().oneIn(3);
        List<Code> arms = new ArrayList<>();
        for (Type.Struct each : sealed.cases()) {
            if (dice().oneIn(3)) {
                Scope matched = scope.block();
                Code pattern = pattern(each, matched, false);
                // A guard may read only final variables, and may not be the constant false.
                arms.add(statement(
                        "case # when nonZero(#) > 0 -> #;",
                        pattern,
                        of(INT, matched.lambda(), 0),
                        of(type, matched, 0)));
            }
            Scope matched = scope.block();
            arms.add(Code.of("case # -> #;\n", pattern(each, matched, false), of(type, matched, depth - 1)));
        }
        if (takesNull) {
            arms.add(Code.of("case null -> #;\n", of(type, scope, 0)));
        }
        return expression(
                type,
                "((#) switch (#) {\n#})",
                type,
                of(takesNull ? new Type.OrNull(sealed) : sealed, scope, depth - 1),
                arms);
    }

    /** It matches every value of the type, and declares into the scope. */
    private Code pattern(Type type, Scope scope, boolean isNested) {
        if (type instanceof Type.Struct record && !dice().oneIn(3)) {
            return Code.of(
                    "#(#)",
                    type,
                    Code.commas(record.components().stream()
                            .map(component -> pattern(component, scope, true))
                            .toList()));
        } else if (isNested && dice().oneIn(5)) {
            return Code.of("_");
        }
        Variable binding = new Variable(program.variableName(), type, false);
        scope.with(binding);
        return Code.of("# #", isNested && dice().oneIn(3) ? "var" : type, binding.name());
    }

    void offerStatements(Dice.Choice choice, Scope scope, int depth) {
        if (!isDeclared()) {
            return;
        }
        List<Variable> arrays = writableArrays(scope);
        choice.addIf(depth > 1, 1, () -> declare(METER, meter(scope), scope))
                .addIf(depth > 1, 1, () -> declare(Type.WholeArray.ELEMENTS, of(WHOLE_ARRAY, scope, 1), scope))
                .addIf(depth > 1, 1, () -> patternBranch(dice().pick(program.sealed), scope, depth - 1))
                .addIf(
                        !arrays.isEmpty(),
                        1,
                        () -> dice().oneIn(2)
                                ? statement(
                                        "java.util.Arrays.fill(#, #, 4, #);",
                                        dice().pick(arrays).name(),
                                        program.expressions.index(scope, 0),
                                        of(INT, scope, 0))
                                : statement(
                                        "System.arraycopy(#, # & 1, #, # & 1, 3);",
                                        of(WHOLE_ARRAY, scope, 0),
                                        of(INT, scope, 0),
                                        dice().pick(arrays).name(),
                                        of(INT, scope, 0)));
    }

    /** A new one, or perhaps another name for an old one. */
    private Code meter(Scope scope) {
        List<Variable> meters = scope.variables(variable -> variable.type().equals(METER));
        return meters.isEmpty() || dice().oneIn(2)
                ? creation(METER, scope, 0)
                : Code.of(
                        "# ? # : #", of(BOOLEAN, scope, 1), dice().pick(meters).name(), creation(METER, scope, 0));
    }

    private Code declare(Type type, Code value, Scope scope) {
        Variable variable = new Variable(program.variableName(), type, type instanceof Type.Array);
        scope.with(variable);
        return statement("# # = #;", type, variable.name(), value);
    }

    private Code patternBranch(Type.Sealed sealed, Scope scope, int depth) {
        Scope matched = scope.block();
        Code subject = of(new Type.OrNull(sealed), scope, depth);
        Code pattern = pattern(dice().pick(sealed.cases()), matched, false);
        return statement("if (# instanceof #) {\n#}", subject, pattern, program.statements.block(matched, 1, 2, depth));
    }

    /** A {@code long} that depends on all that the variable holds. */
    String digest(String path, Type type) {
        return switch (type) {
            case Type.Sealed _ -> path + ".weigh(1)";
            case Type.Meter _ -> path + ".digest()";
            default -> "java.util.Arrays.hashCode(" + path + ")";
        };
    }

    private static List<Variable> writableArrays(Scope scope) {
        return scope.variables(variable -> variable.type().equals(Type.WholeArray.ELEMENTS) && variable.writable());
    }

    private Code of(Type type, Scope scope, int depth) {
        return program.expressions.of(type, scope, depth);
    }

    private Dice dice() {
        return program.dice;
    }
}
