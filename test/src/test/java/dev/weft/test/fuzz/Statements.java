package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.Code.statement;
import static dev.weft.test.fuzz.Type.Primitive.BOOLEAN;
import static dev.weft.test.fuzz.Type.Primitive.INT;

import dev.weft.test.fuzz.Program.Helper;
import dev.weft.test.fuzz.Scope.Variable;
import dev.weft.test.fuzz.Type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Random statements. Every loop has a counter that nothing else assigns, so it ends. */
record Statements(Program program) {
    /** Declares into the scope that it is given. {@code depth} bounds the nesting of statements and expressions. */
    List<Code> block(Scope scope, int least, int most, int depth) {
        return dice().repeat(least, most, () -> any(scope, depth));
    }

    Code declaration(Scope scope, int depth) {
        Variable variable = new Variable(program.variableName(), program.localType(), !dice().oneIn(4));
        Type type = variable.type();
        String name = variable.name();
        Code declaration = dice().choice()
                .add(
                        6,
                        () -> statement(
                                "## # = #;",
                                variable.writable() ? "" : "final ",
                                type,
                                name,
                                value(type, scope, depth)))
                .add(1, () -> statement("var # = (#) #;", name, type, program.expressions.of(type, scope, depth)))
                .addIf(
                        variable.writable(),
                        1,
                        () -> statement(
                                "# #;\nif (#) # = #;\nelse # = #;",
                                type,
                                name,
                                value(BOOLEAN, scope, depth - 1),
                                name,
                                value(type, scope, depth - 1),
                                name,
                                value(type, scope, depth - 1)))
                .make();
        scope.with(variable);
        return declaration;
    }

    Code arrayDeclaration(Type.Array type, Scope scope) {
        int length = Type.Array.LENGTH;
        Code contents = type.rank() == 1 && !dice().oneIn(3)
                ? Code.of("{#}", Code.commas(dice().repeat(length, length, () -> value(type.element(), scope, 0))))
                : Code.of(type.zero());
        String name = program.variableName();
        scope.with(new Variable(name, type, true));
        return statement("# # = #;", type, name, contents);
    }

    /** Stirs a variable into the item's row of {@code out}. */
    Code observation(Variable variable) {
        return observation(variable.name(), variable.type());
    }

    private Code observationOfNewest(Scope scope) {
        return scope.isInKernel() ? observation(scope.variables(_ -> true).getLast()) : Code.of("");
    }

    private Code observation(String path, Type type) {
        return switch (type) {
            case Primitive _ -> statement("note(out, row + #, #);", dice().between(0, Buffer.ROW_LENGTH - 1), path);
            case Type.Suit _ -> observation(path + ".ordinal()", INT);
            case Type.OrNull(Type object) -> statement("if (# != null) {\n#}", path, observation(path, object));
            case Type.Sealed _, Type.Meter _, Type.WholeArray _ ->
                observation(program.references.digest(path, type), Primitive.LONG);
            case Type.Struct struct ->
                Code.of(
                        "#",
                        IntStream.range(0, struct.components().size())
                                .mapToObj(i -> observation(
                                        path + ".c" + i + "()",
                                        struct.components().get(i)))
                                .toList());
            case Type.Array array -> {
                String index = program.name("n");
                Type inner = array.rank() == 1 ? array.element() : new Type.Array(array.element(), array.rank() - 1);
                yield statement(
                        "for (int # = 0; # < #.length; #++) {\n#}",
                        index,
                        index,
                        path,
                        index,
                        observation(path + "[" + index + "]", inner));
            }
        };
    }

    private Code any(Scope scope, int depth) {
        Type target = program.localType();
        List<Helper> helpers = program.helpers.stream()
                .filter(helper -> program.calls.canCall(helper, scope))
                .toList();
        List<Variable> arrays =
                scope.variables(variable -> variable.type() instanceof Type.Array && variable.writable());
        boolean nests = depth > 1;
        Dice.Choice choice = dice().choice();
        program.references.offerStatements(choice, scope, depth);
        return choice.add(3, () -> Code.of("##", declaration(scope, depth), observationOfNewest(scope)))
                .addIf(
                        nests,
                        1,
                        () -> arrayDeclaration(new Type.Array(program.primitive(), dice().between(1, 2)), scope))
                .addIf(
                        program.expressions.canAssign(target, scope),
                        10,
                        () -> statement("#;", program.expressions.assignment(target, scope, depth)))
                .addIf(!scope.buffers().isEmpty(), 4, () -> store(dice().pick(scope.buffers()), scope, depth))
                .addIf(
                        !helpers.isEmpty() && nests,
                        1,
                        () -> statement("#;", program.calls.helper(dice().pick(helpers), scope, depth - 1)))
                .addIf(
                        !scope.jumps().isEmpty(),
                        2,
                        () -> statement(
                                "if (#) #",
                                value(BOOLEAN, scope, Math.max(1, depth)),
                                dice().pick(scope.jumps()).from(scope)))
                .addIf(program.hazards != null && scope.isInKernel(), 3, () -> program.hazards.any(scope))
                .addIf(nests && !arrays.isEmpty(), 1, () -> alias(dice().pick(arrays), scope))
                .addIf(nests, 3, () -> conditional(scope, depth - 1))
                .addIf(nests, 4, () -> loop(scope, depth - 1))
                .addIf(nests, 1, () -> arrowSwitch(scope, depth - 1))
                .addIf(nests, 1, () -> fallThroughSwitch(scope, depth - 1))
                .addIf(nests, 1, () -> labelledBlock(scope, depth - 1))
                .make();
    }

    /** Another name for a row of the array, or for one of two arrays. */
    private Code alias(Variable array, Scope scope) {
        Type.Array type = (Type.Array) array.type();
        Variable other = dice().pick(scope.variables(variable -> variable.type().equals(type) && variable.writable()));
        Code target = type.rank() == 2
                ? Code.of("#[#]", array.name(), program.expressions.index(scope, 1))
                : Code.of("# ? # : #", value(BOOLEAN, scope, 1), array.name(), other.name());
        Variable alias = new Variable(program.variableName(), new Type.Array(type.element(), 1), true);
        scope.with(alias);
        return statement("# # = #;", alias.type(), alias.name(), target);
    }

    private Code store(Buffer buffer, Scope scope, int depth) {
        if (buffer.element.isIntegral() && dice().oneIn(4)) {
            return storeAsAnotherType(buffer, scope, depth);
        }
        return statement(
                "#.set(row + #, #);",
                buffer,
                program.expressions.index(scope, depth - 1),
                value(buffer.element, scope, depth));
    }

    /** Only integers: the bits of a NaN may differ between devices. */
    private Code storeAsAnotherType(Buffer buffer, Scope scope, int depth) {
        int rowBytes = Buffer.ROW_LENGTH * buffer.bytes();
        Buffer other = dice().pick(Buffer.ALL.stream()
                .filter(each -> each != buffer && each.element.isIntegral() && each.bytes() <= rowBytes)
                .toList());
        String part = "%s.slice(row, row + %d).as%s()".formatted(buffer, Buffer.ROW_LENGTH, other.plural());
        if (rowBytes >= 16 && other == Buffer.SHORTS && dice().oneIn(2)) {
            return statement(
                    "#.setShort8(0, new Short8(#));",
                    part,
                    Code.commas(dice().repeat(8, 8, () -> Code.of("(short) #", value(INT, scope, 1)))));
        }
        return statement(
                "#.set((# * 5) & #, (#) #);",
                part,
                program.expressions.index(scope, depth - 1),
                rowBytes / other.bytes() - 1,
                other.element,
                value(other.element, scope, depth));
    }

    private Code conditional(Scope scope, int depth) {
        Code otherwise = dice().oneIn(2) ? Code.of("") : Code.of(" else {\n#}", block(scope.block(), 1, 2, depth));
        return statement(
                "if (#) {\n#}#", value(BOOLEAN, scope, depth), bodyThatMayJump(scope.block(), depth), otherwise);
    }

    private Code loop(Scope scope, int depth) {
        String label = program.name("loop");
        String n = program.name("n");
        Scope inside = scope.block().withJump("break;").withJump("continue;");
        inside.withJump("break " + label + ";").withJump("continue " + label + ";");
        List<Variable> arrays =
                scope.variables(variable -> variable.type() instanceof Type.Array array && array.rank() == 1);
        if (!arrays.isEmpty() && dice().oneIn(5)) {
            Variable array = dice().pick(arrays);
            Type element = ((Type.Array) array.type()).element();
            return statement(
                    "#: for (# # : #) {\n#}",
                    label,
                    element,
                    n,
                    array.name(),
                    block(inside.with(new Variable(n, element, true)), 1, 3, depth));
        }
        // The counter is left out of the scope, since a lambda could not capture it; the body reads a copy.
        Variable copy = new Variable(program.variableName(), INT, false);
        Code body = Code.of("##", statement("int # = #;", copy.name(), n), block(inside.with(copy), 1, 3, depth));
        Code trips = program.expressions.index(scope, depth - 1);
        Code more = dice().oneIn(3) ? Code.of(" && #", value(BOOLEAN, scope, depth)) : Code.of("");
        return dice().choice()
                .add(3, () -> statement("#: for (int # = 0; # <= ##; #++) {\n#}", label, n, n, trips, more, n, body))
                .add(1, () -> statement("#: for (@Unroll int # = 3; # > 0; # -= 2) {\n#}", label, n, n, n, body))
                .add(
                        1,
                        () -> statement(
                                "#: for (int # = Integer.MAX_VALUE - #; # > 0; #++) {\n#}",
                                label,
                                n,
                                trips,
                                n,
                                n,
                                body))
                .add(
                        1,
                        () -> statement(
                                "#: for (byte # = (byte) (# - 128); # < 0; #--) {\n#}", label, n, trips, n, n, body))
                .add(1, () -> statement("int # = # + 1;\n#: while (--# >= 0#) {\n#}", n, trips, label, n, more, body))
                .add(1, () -> statement("int # = 0;\n#: do {\n#} while (#++ < ##);", n, label, body, n, trips, more))
                .add(
                        1,
                        () -> statement(
                                "int # = 0;\n#: while (true) {\nif (#++ > #) break;\n#}", n, label, n, trips, body))
                .make();
    }

    private Code arrowSwitch(Scope scope, int depth) {
        Selector selector = Selector.random(program, scope, depth);
        List<Code> arms = selector.labels().stream()
                .map(label -> statement("# -> {\n#}", label, block(scope.block().withJump("break;"), 1, 1, depth)))
                .toList();
        return statement("switch (#) {\n#}", selector.value(), arms);
    }

    private Code fallThroughSwitch(Scope scope, int depth) {
        Selector selector = Selector.random(program, scope, depth);
        List<Code> groups = selector.labels().stream()
                .map(label -> statement(
                        "#:\n##",
                        label,
                        block(scope.block().withJump("break;"), 0, 1, depth),
                        dice().oneIn(2) ? "break;" : "// falls through"))
                .toList();
        return statement("switch (#) {\n#}", selector.value(), groups);
    }

    private Code labelledBlock(Scope scope, int depth) {
        String label = program.name("block");
        return statement("#: {\n#}", label, block(scope.block().withJump("break " + label + ";"), 2, 3, depth));
    }

    /** Only the first branch of an {@code if} ends in a jump, so that whatever follows can be reached. */
    private List<Code> bodyThatMayJump(Scope scope, int depth) {
        List<Code> body = new ArrayList<>(block(scope, 1, 2, depth));
        if (!scope.jumps().isEmpty() && dice().oneIn(4)) {
            body.add(statement("#", dice().pick(scope.jumps()).from(scope)));
        }
        return body;
    }

    private Code value(Type type, Scope scope, int depth) {
        return program.mixes.assignable(type, scope, depth);
    }

    private Dice dice() {
        return program.dice;
    }
}
