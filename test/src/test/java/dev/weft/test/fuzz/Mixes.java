package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.Code.expression;
import static dev.weft.test.fuzz.Type.Primitive.BOOLEAN;
import static dev.weft.test.fuzz.Type.Primitive.DOUBLE;
import static dev.weft.test.fuzz.Type.Primitive.FLOAT;
import static dev.weft.test.fuzz.Type.Primitive.INT;
import static dev.weft.test.fuzz.Type.Primitive.LONG;

import dev.weft.test.fuzz.Type.Primitive;
import java.util.ArrayList;
import java.util.List;

/**
 * Random {@code ?:} and {@code switch} expressions that mix integers with floating point. What javac makes of one
 * depends on its context and its brackets, which other random expressions always have.
 */
record Mixes(Program program) {
    /** For where the type is only assigned, passed or returned, so that anything may stand there unbracketed. */
    Code assignable(Type type, Scope scope, int depth) {
        return type == DOUBLE && dice().oneIn(3)
                ? any(FLOAT, scope, depth - 1)
                : program.expressions.of(type, scope, depth);
    }

    /** As the operand of a cast or an operator. */
    void offer(Dice.Choice choice, Primitive type, Scope scope, int depth) {
        choice.addIf(type != BOOLEAN, 1, () -> expression(type, "((#) #)", type, operand(floating(), scope, depth)))
                .addIf(type == DOUBLE, 2, () -> withDouble(type, dice().pick("+", "-", "*"), scope, depth))
                .addIf(type == BOOLEAN, 1, () -> withDouble(type, dice().pick("<", "=="), scope, depth));
    }

    /** Of either floating-point type, with or without brackets. */
    Code any(Scope scope, int depth) {
        return any(floating(), scope, depth);
    }

    private Code withDouble(Primitive result, String operator, Scope scope, int depth) {
        List<Code> operands = List.of(operand(FLOAT, scope, depth), program.expressions.leaf(DOUBLE, scope));
        int left = dice().between(0, 1);
        return expression(result, "(# # #)", operands.get(left), operator, operands.get(1 - left));
    }

    private Code any(Primitive type, Scope scope, int depth) {
        return dice().oneIn(2) ? conditional(type, scope, depth) : operand(type, scope, depth);
    }

    private Code operand(Primitive type, Scope scope, int depth) {
        return dice().choice()
                .add(3, () -> switchExpression(type, scope, depth))
                .add(2, () -> Code.of("(#)", any(type, scope, depth)))
                .make();
    }

    private Code conditional(Primitive type, Scope scope, int depth) {
        Code test = program.expressions.leaf(BOOLEAN, scope);
        Code condition = dice().oneIn(4)
                ? Code.of(dice().pick("true || #", "false && #", "(1 > 2 && #)", "!(true || #)", "true && #"), test)
                : test;
        List<Code> arms = arms(type, 2, scope, depth);
        return Code.of("# ? # : #", condition, arms.getFirst(), arms.getLast());
    }

    private Code switchExpression(Primitive type, Scope scope, int depth) {
        Selector selector = Selector.random(program, scope, 0);
        List<Code> values = arms(type, selector.labels().size(), scope, depth);
        List<Code> arms = new ArrayList<>();
        for (String label : selector.labels()) {
            Code value = values.get(arms.size());
            arms.add(
                    dice().oneIn(2)
                            ? Code.of("# -> #;\n", label, value)
                            : Code.of("# -> {\n#\n}\n", label, Code.yielding(value)));
        }
        return Code.of("switch (#) {\n#}", selector.value(), arms);
    }

    /** One has the type, so that the whole has. */
    private List<Code> arms(Primitive type, int count, Scope scope, int depth) {
        List<Code> arms = dice().repeat(
                        count - 1,
                        count - 1,
                        () -> dice().choice()
                                .add(4, () -> integer(type == FLOAT && dice().oneIn(2) ? INT : LONG, scope))
                                .addIf(depth > 0, 1, () -> any(dice().oneIn(2) ? type : FLOAT, scope, depth - 1))
                                .make());
        arms.add(dice().between(0, count - 1), program.expressions.leaf(type, scope));
        return arms;
    }

    /** Often with more digits than floating point has. */
    private Code integer(Primitive type, Scope scope) {
        Code value = program.expressions.leaf(type, scope);
        String large = type == INT ? "(# ^ 0x40000001)" : "(# ^ 0x4000000000000001L)";
        Code number = dice().oneIn(2) ? Code.of(large, value) : value;
        return dice().oneIn(6) ? Code.of("(#) #", type == INT ? "Integer" : "Long", number) : number;
    }

    private Primitive floating() {
        return dice().oneIn(2) ? FLOAT : DOUBLE;
    }

    private Dice dice() {
        return program.dice;
    }
}
