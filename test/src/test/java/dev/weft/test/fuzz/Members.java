package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.Code.statement;

import dev.weft.test.fuzz.Program.Helper;
import dev.weft.test.fuzz.Scope.Variable;
import dev.weft.test.fuzz.Type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a random kernel's class has beside the kernel: tables, records and helpers. Each uses only earlier ones. */
record Members(Program program) {
    private static final List<String> FIXED = List.of(
            """
            enum Suit {
                %s { long rank(long value) { return value * 3; } }, %s, %s { long rank(long value) { return super.rank(~value); } }, %s;
                long rank(long value) { return value + ordinal(); }
            }""".formatted(Type.Suit.CONSTANTS.toArray()),
            """
            record Line(int slope, int offset) {
                Line then(Line next) { return new Line(slope * next.slope, offset * next.slope + next.offset); }
            }""",
            """
            static <N extends Num<N>> N blend(N a, N b, BinaryOperator<N> f, int pick) {
                N[] all = a.repeat(4);
                all[pick & 3] = f.apply(a, b);
                return all[1].lessThan(b) ? f.apply(all[2], all[1]) : all[pick >> 1 & 3];
            }""",
            "static int nonZero(int n) { return n == 0 ? -1 : n; }",
            "static long nonZero(long n) { return n == 0 ? -1 : n; }",
            """
            static void note(LongArray out, long at, long value) {
                long hash = out.get(at);
                out.set(at, (hash ^ (hash >>> 29)) * 0x9E3779B97F4A7C15L + value);
            }""",
            "static void note(LongArray out, long at, boolean value) { note(out, at, value ? 1 : 2); }",
            "static void note(LongArray out, long at, float value) { note(out, at, Float.floatToIntBits(value)); }",
            "static void note(LongArray out, long at, double value) { note(out, at, Double.doubleToLongBits(value)); }");

    List<Code> all() {
        List<Code> members = new ArrayList<>();
        Stream.concat(FIXED.stream(), References.FIXED.stream()).forEach(member -> members.add(statement("#", member)));
        Stream.of(Primitive.values()).filter(Primitive::isPromoted).forEach(type -> members.add(twice(type)));
        members.addAll(program.dice.repeat(0, 2, this::table));
        members.addAll(program.dice.repeat(0, 2, this::struct));
        members.add(sealed());
        members.addAll(program.dice.repeat(0, 2, this::helper));
        return members;
    }

    private static Code twice(Primitive type) {
        return statement(
                "static $t twice$T($t a, $t b, $TBinaryOperator f) { return f.applyAs$T(f.applyAs$T(a, b), a); }"
                        .replace("$t", type.toString())
                        .replace("$T", type.capitalized()));
    }

    private Code table() {
        Type.Array type = new Type.Array(program.primitive(), program.dice.between(1, 2));
        Variable table = new Variable(program.name("TABLE"), type, false);
        program.tables.add(table);
        if (program.dice.oneIn(3)) {
            String copy = type.rank() == 1 ? "#[0] = #[3];" : "#[0][1] = #[3][2];";
            return statement(
                    "static final # # = #;\nstatic { # }",
                    type,
                    table.name(),
                    initializer(type.element(), type.rank()),
                    Code.of(copy, table.name(), table.name()));
        }
        return statement("static final # # = #;", type, table.name(), initializer(type.element(), type.rank()));
    }

    private Code initializer(Primitive element, int rank) {
        if (rank == 0) {
            return program.values.literal(element);
        }
        int length = Type.Array.LENGTH;
        return Code.of("{#}", Code.commas(program.dice.repeat(length, length, () -> initializer(element, rank - 1))));
    }

    private Code struct() {
        Type.Struct type = new Type.Struct(program.name("Struct"), program.dice.repeat(1, 3, program::valueType));
        List<Variable> components = components(type);
        program.records.add(type);

        Scope scope = new Scope(program.tables, List.of()).with(new Variable("this", type, false));
        components.forEach(scope::with);
        Helper method = new Helper(
                program.name("method"), program.valueType(), List.of(type, program.valueType()), List.of(), true);
        return statement(
                "record #(#) {\n#}",
                type,
                Code.commas(components.stream().map(Members::declaration).toList()),
                method(method, scope, 1));
    }

    private Code sealed() {
        String name = program.name("Sealed");
        List<Type.Struct> cases = program.dice.repeat(
                2, 3, () -> new Type.Struct(program.name("Case"), program.dice.repeat(0, 2, program::valueType)));
        List<Code> records = cases.stream().map(each -> sealedCase(each, name)).toList();
        program.sealed.add(new Type.Sealed(name, cases));
        return statement("sealed interface # { long weigh(long by); }\n#", name, records);
    }

    private Code sealedCase(Type.Struct type, String parent) {
        List<Variable> components = components(type);
        Scope scope = new Scope(components, List.of()).with(new Variable("by", Primitive.LONG, false));
        return Code.of(
                "record #(#) implements # {\npublic long weigh(long by) { return # + #; }\n}\n",
                type,
                Code.commas(components.stream().map(Members::declaration).toList()),
                parent,
                program.expressions.of(Primitive.LONG, scope, 1),
                type.hasEnum() ? "by" : "hashCode()");
    }

    private static List<Variable> components(Type.Struct type) {
        return IntStream.range(0, type.components().size())
                .mapToObj(i -> new Variable("c" + i, type.components().get(i), false))
                .toList();
    }

    private Code helper() {
        List<Type> parameters = program.dice.repeat(1, 3, program::localType);
        if (program.dice.oneIn(2)) {
            parameters.add(new Type.Array(Primitive.INT, 1));
        }
        List<Buffer> buffers = program.dice.repeat(0, 1, () -> program.dice.pick(Buffer.ALL));
        Helper helper = new Helper(program.name("helper"), program.localType(), parameters, buffers, false);
        return method(helper, new Scope(program.tables, buffers), 2);
    }

    private Code method(Helper helper, Scope scope, int depth) {
        List<String> parameters = new ArrayList<>();
        for (Type type : helper.parameters()
                .subList(helper.hasReceiver() ? 1 : 0, helper.parameters().size())) {
            Variable parameter = new Variable(program.variableName(), type, true);
            scope.with(parameter);
            parameters.add(declaration(parameter));
        }
        helper.buffers().forEach(buffer -> parameters.add("long row, " + buffer.declaration()));
        scope.withJump(from -> Code.of("return #;", program.expressions.of(helper.result(), from, 1)));
        List<Code> body = program.statements.block(scope, 1, 2, depth);
        Code result = program.mixes.assignable(helper.result(), scope, 2);
        program.helpers.add(helper);
        return statement(
                "## #(#) {\n#return #;\n}",
                helper.hasReceiver() ? "" : "static ",
                helper.result(),
                helper.name(),
                Code.commas(parameters),
                body,
                result);
    }

    private static String declaration(Variable variable) {
        return variable.type() + " " + variable.name();
    }
}
