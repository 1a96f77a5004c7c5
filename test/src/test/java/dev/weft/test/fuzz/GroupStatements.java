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

/** Random cooperation, in uniform control flow. No result depends on the order of items or the size of sub-groups. */
final class GroupStatements {
    private final Program program;
    private final Dice dice;
    private final List<Code> localArrays = new ArrayList<>();

    GroupStatements(Program program) {
        this.program = program;
        this.dice = program.dice;
    }

    /** The declarations that the statements so far need, which may not be in a loop. */
    List<Code> localArrays() {
        return localArrays;
    }

    /** The scope must have no jumps: an item that took one would miss barriers. */
    List<Code> block(Scope scope, int least, int most, int depth) {
        return dice.repeat(
                least,
                most,
                () -> dice.choice()
                        .add(4, () -> Code.of("#", program.statements.block(scope, 1, 1, 2)))
                        .add(5, () -> collective(scope))
                        .add(3, () -> exchange(dice.pick(Buffer.ALL), scope))
                        .add(1, () -> localAtomic(dice.pick(List.of(Buffer.INTS, Buffer.LONGS)), scope))
                        .add(1, () -> subGroupSum(scope))
                        .add(1, () -> shuffle(scope))
                        .add(1, () -> subGroupLoop(scope))
                        .addIf(!program.records.isEmpty(), 1, () -> exchange(dice.pick(program.records), scope))
                        .addIf(depth > 0, 3, () -> loop(scope.block(), depth - 1))
                        .addIf(depth > 0, 2, () -> branch(scope, depth - 1))
                        .make());
    }

    private Code collective(Scope scope) {
        Primitive number = program.promoted();
        Type any = dice.oneIn(3) && !program.records.isEmpty() ? dice.pick(program.records) : number;
        return dice.choice()
                .add(5, () -> result(number, scope, Code.of("# - #", value(number, scope), combination(number, scope))))
                .add(2, () -> result(any, scope, Code.of("it.broadcast(#, #)", value(any, scope), uniformItem())))
                .add(1, () -> result(BOOLEAN, scope, vote(scope)))
                .add(
                        1,
                        () -> result(
                                INT,
                                scope,
                                Code.of(
                                        "it.#(new Line(# | 1, #), Line::then).offset()",
                                        dice.pick("reduce", "inclusiveScan"),
                                        value(INT, scope),
                                        value(INT, scope))))
                .make();
    }

    private Code combination(Primitive type, Scope scope) {
        String operator = type.isIntegral() && dice.oneIn(2)
                ? dice.pick("(p, q) -> p + q", "(p, q) -> p ^ q", "(p, q) -> p * q")
                : dice.pick("Math::min", "Math::max", "(p, q) -> p", "(p, q) -> q");
        if (dice.oneIn(4)) {
            String sum = type.isIntegral() ? "0, (p, q) -> p + q" : "Float.NEGATIVE_INFINITY, Math::max";
            return expression(type, "it.exclusiveScan#(#, #)", type.capitalized(), value(type, scope), sum);
        }
        return expression(
                type,
                "it.##(#, #)",
                dice.pick("reduce", "inclusiveScan"),
                type.capitalized(),
                value(type, scope),
                operator);
    }

    private Code exchange(Buffer kind, Scope scope) {
        return exchange(localArray(kind, dice.pick("64", "it.groupSize()")), kind.element, scope);
    }

    private Code exchange(Type.Struct type, Scope scope) {
        String tile = program.name("tile");
        localArrays.add(statement("StructArray<#> # = it.localStructs(#.class, it.groupSize());", type, tile, type));
        return exchange(tile, type, scope);
    }

    private Code exchange(String tile, Type element, Scope scope) {
        return statementOf(
                Code.of("#.set(it.localIndex(), #);\nit.barrier();\n", tile, value(element, scope)),
                result(element, scope, Code.of("#.get(Math.floorMod(#, it.groupSize()))", tile, value(INT, scope))),
                Code.of("it.barrier();"));
    }

    /** Sub-groups go round different numbers of times, but each item runs the body as often as it alone decides. */
    private Code subGroupLoop(Scope scope) {
        String left = program.name("n");
        return statement(
                "for (int # = #; it.subGroup().any(# > 0); #--) {\nif (# > 0) {\n#}\n#}",
                left,
                program.expressions.index(scope, 1),
                left,
                left,
                left,
                program.statements.block(scope.block(), 1, 2, 2),
                dice.oneIn(2) ? statement("it.subGroup().barrier();") : Code.of(""));
    }

    private Code localAtomic(Buffer kind, Scope scope) {
        String cell = localArray(kind, "1");
        return statementOf(
                Code.of("if (it.localIndex() == 0) #.set(0, #);\nit.barrier();\n", cell, value(kind.element, scope)),
                Code.of(
                        "#.atomic#(0, #);\nit.barrier();\n",
                        cell,
                        dice.pick("Add", "Min", "Max", "And", "Or", "Xor"),
                        value(kind.element, scope)),
                result(kind.element, scope, Code.of("#.get(0)", cell)),
                Code.of("it.barrier();"));
    }

    private Code subGroupSum(Scope scope) {
        String part = program.name("part");
        Code sum = dice.oneIn(2)
                ? Code.of("it.subGroup().reduceLong(#, Long::sum)", value(LONG, scope))
                : Code.of("Long.bitCount(it.subGroup().ballot(#))", value(BOOLEAN, scope));
        return statementOf(
                Code.of("long # = #;\n", part, sum),
                result(LONG, scope, Code.of("it.reduceLong(it.subGroup().lane() == 0 ? # : 0, Long::sum)", part)));
    }

    /** Swapping with a partner and back gives each lane its own value, whether or not it has a partner. */
    private Code shuffle(Scope scope) {
        Primitive type = program.promoted();
        String mask = "(" + dice.between(1, 35) + " % (2 * it.subGroup().size()))";
        return result(
                type,
                scope,
                Code.of("it.subGroup().shuffleXor(it.subGroup().shuffleXor(#, #), #)", value(type, scope), mask, mask));
    }

    private Code loop(Scope scope, int depth) {
        String n = program.name("n");
        Code condition = dice.oneIn(2)
                ? Code.of("# <= (# & 3)", n, uniformInt())
                : Code.of("it.any(# < #)", n, program.expressions.index(scope, 1));
        Code jump = dice.oneIn(2)
                ? statement("if (#) #;", uniformCondition(scope), dice.pick("break", "continue"))
                : Code.of("");
        return statement(
                "for (int # = 0; #; #++) {\n###}",
                n,
                condition,
                n,
                block(scope, 1, 2, depth),
                jump,
                block(scope, 0, 1, depth));
    }

    private Code branch(Scope scope, int depth) {
        String pattern = dice.pick(
                "if (#) {\n#} else {\n#}", "switch (# ? 1 : 2) {\ncase 1: {\n#}\n// falls through\ndefault: {\n#}\n}");
        return statement(
                pattern, uniformCondition(scope), block(scope.block(), 1, 2, depth), block(scope.block(), 0, 1, depth));
    }

    private Code uniformCondition(Scope scope) {
        return dice.oneIn(3) ? vote(scope) : Code.of("(# & 1) == 0", uniformInt());
    }

    private Code vote(Scope scope) {
        return Code.of("it.#(#)", dice.pick("any", "all"), value(BOOLEAN, scope));
    }

    private String uniformInt() {
        return dice.pick("(int) it.groupIndex()", "anInt", "(it.groupX() + aByte)");
    }

    private Code uniformItem() {
        return Code.of("Math.floorMod(#, it.groupSize())", uniformInt());
    }

    private String localArray(Buffer kind, String length) {
        String name = program.name("tile");
        localArrays.add(statement("#Array # = it.local#(#);", kind.stem, name, kind.plural(), length));
        return name;
    }

    /** Keeps the value in a new variable, and observes it at once, since the variable may not live to the end. */
    private Code result(Type type, Scope scope, Code value) {
        Variable variable = new Variable(program.variableName(), type, true);
        scope.with(variable);
        return Code.of(
                "##", statement("# # = #;", type, variable.name(), value), program.statements.observation(variable));
    }

    private static Code statementOf(Code... parts) {
        return statement("#", List.of(parts));
    }

    private Code value(Type type, Scope scope) {
        return program.expressions.of(type, scope, dice.between(0, 2));
    }
}
