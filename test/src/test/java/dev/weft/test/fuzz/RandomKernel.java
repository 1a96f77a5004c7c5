package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.Code.statement;

import dev.weft.test.fuzz.Scope.Variable;
import dev.weft.test.fuzz.Type.Primitive;
import java.util.ArrayList;
import java.util.List;

/**
 * A class with one kernel, which {@code run} launches. It has no races, and at most one item can fault, so it has one right
 * outcome.
 *
 * @param size the range to launch it over, unless its family tries several
 */
record RandomKernel(Family family, long seed, List<Long> size, Code members) {
    /** A range, and groups that pad it to no more than {@link Buffer#ROWS} items. */
    private record Shape(List<Long> size, List<String> groups) {}

    private static final List<Shape> SHAPES = List.of(
            new Shape(List.of(70L), List.of("1", "7", "16", "24", "32", "48", "64")),
            new Shape(List.of(64L), List.of("8", "32", "64")),
            new Shape(List.of(10L, 7L), List.of("8, 4", "5, 2", "16, 4")),
            new Shape(List.of(5L, 7L, 2L), List.of("4, 4, 2", "3, 1, 1")));

    static RandomKernel of(long seed) {
        Program program = new Program(seed);
        Shape shape = program.dice.pick(SHAPES);
        List<Code> members = new Members(program).all();
        boolean cooperates = program.dice.oneIn(3);

        Scope scope = withScalars(new Scope(program.tables, Buffer.ALL));
        boolean checked = !program.dice.oneIn(3);
        String options = "checked = " + checked
                + (cooperates ? ", groupSize = {" + program.dice.pick(shape.groups()) + "}" : "");
        Code kernel = Code.of(
                "@Kernel(#)\npublic static void run(# it, #) {\n#}\n",
                options,
                cooperates ? "GroupItem" : "WorkItem",
                Code.commas(parameters()),
                body(program, scope, cooperates, checked));
        return new RandomKernel(Family.LANGUAGE, seed, shape.size(), Code.of("##", members, kernel));
    }

    /** The declarations of what {@link Outcome#of} passes. */
    static List<String> parameters() {
        List<String> parameters = new ArrayList<>(List.of("LongArray out"));
        Buffer.ALL.forEach(buffer -> parameters.add(buffer.declaration()));
        Primitive.ALL.forEach(type -> parameters.add(type + " " + scalar(type)));
        return parameters;
    }

    /** Adds the scalars among those. */
    static Scope withScalars(Scope scope) {
        Primitive.ALL.forEach(type -> scope.with(new Variable(scalar(type), type, false)));
        return scope;
    }

    private static String scalar(Primitive type) {
        return (type == Primitive.INT ? "an" : "a") + type.capitalized();
    }

    RandomKernel with(Code otherMembers) {
        return new RandomKernel(family, seed, size, otherMembers);
    }

    String className() {
        return className(seed);
    }

    static String className(long seed) {
        return "Seed" + seed;
    }

    String source() {
        return Code.of(
                        "// # kernel #, range #.\nimport dev.weft.*;\nimport java.util.function.*;\n\npublic class # {\n#}\n",
                        family,
                        seed,
                        size.toString(),
                        className(),
                        members)
                .source();
    }

    private static List<Code> body(Program program, Scope scope, boolean cooperates, boolean checked) {
        Statements statements = program.statements;
        String item = cooperates ? "(it.groupIndex() * it.groupSize() + it.localIndex())" : "it.index()";
        List<Code> body = new ArrayList<>(List.of(statement("long row = # * #;", item, Buffer.ROW_LENGTH)));
        List<Variable> given = scope.variables(_ -> true);

        body.add(statement("int place = (int) it.index() + 31 * it.x() + 17 * it.y() + 5 * it.z();"));
        scope.with(new Variable("place", Primitive.INT, true));
        body.addAll(program.dice.repeat(3, 5, () -> statements.declaration(scope, 1)));
        body.add(statements.arrayDeclaration(new Type.Array(Primitive.INT, 1), scope));
        if (checked && program.dice.oneIn(4)) {
            program.hazards = new Hazards(program, program.dice.between(0, 63));
        }
        // A few are long enough that the generated Java must be split into methods.
        int scale = program.dice.oneIn(100) ? 10 : 1;
        if (cooperates) {
            GroupStatements group = new GroupStatements(program);
            List<Code> cooperation = group.block(scope, 2 * scale, 3 * scale + 1, 2);
            body.addAll(group.localArrays());
            body.addAll(cooperation);
        }
        body.addAll(
                statements.block(scope.withJump("return;"), cooperates ? 1 : 3 * scale, cooperates ? 2 : 6 * scale, 3));
        scope.variables(variable -> !given.contains(variable))
                .forEach(variable -> body.add(statements.observation(variable)));
        return body;
    }
}
