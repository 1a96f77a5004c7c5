package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.Code.statement;
import static dev.weft.test.fuzz.Type.Primitive.INT;

import dev.weft.test.fuzz.Scope.Variable;

/**
 * Statements that may fault, all in one item, so that there is one first fault. Many are only just unsafe, to tempt the
 * compiler into dropping a check.
 */
record Hazards(Program program, int item) {
    Code any(Scope scope) {
        Dice dice = program.dice;
        String index = program.name("n");
        String array = dice.pick(scope.arraysOf(INT, true).stream()
                        .filter(Hazards::isFlat)
                        .toList())
                .name();
        Code use = statement(dice.pick("note(out, row, #[#]);", "#[#]++;"), array, index);
        Code hazard = dice.choice()
                .add(4, () -> Code.of("int # = #;\n#", index, Code.of(nearlyInBounds(), value(scope)), use))
                .add(
                        2,
                        () -> Code.of(
                                "int # = # % 6;\nif (#) {\n##}\n",
                                index,
                                value(scope),
                                guard(index),
                                statement(dice.pick("#++;", "#--;", "# ^= 1;"), index),
                                use))
                .add(
                        2,
                        () -> Code.of(
                                "for (int # = # & 3; #; #) {\n#}\n",
                                index,
                                value(scope),
                                guard(index),
                                dice.pick("#++", "#--", "# += 2").replace("#", index),
                                use))
                .add(2, () -> statement(outsideTheRow(), value(scope)))
                .add(
                        2,
                        () -> statement(
                                dice.pick(
                                        "note(out, row, aLong / (# % 3));", "note(out, row, anInt % (byte) (# << 7));"),
                                value(scope)))
                .add(1, () -> statement("note(out, row, Math.addExact(anInt, #));", value(scope)))
                .add(2, () -> statement(thrownOrNull(), value(scope)))
                .add(2, () -> statement("assert (# & 1) == 0;", value(scope)))
                .make();
        return statement("if (it.index() == #) {\n#}", item, hazard);
    }

    private String thrownOrNull() {
        return program.dice.pick(
                "if ((# & 1) == 0) throw new IllegalStateException(\"even at \" + row);",
                "note(out, row, ((# & 1) == 0 ? (Line) null : new Line(1, 2)).slope());",
                "note(out, row, ((Doubler) ((# & 1) == 0 ? new Meter(1) : new Doubler(2))).add(3));",
                "java.util.Arrays.fill(new int[4], 1, # & 7, 5);");
    }

    private String nearlyInBounds() {
        return program.dice.pick(
                "# % 4",
                "# >>> 29",
                "(# & 3) + 1",
                "(# & 3) - 1",
                "(byte) # >> 5",
                "Math.min(#, 3)",
                "Math.abs(# << 31)",
                "Math.abs(# % 5)",
                "(# & 2) * 2",
                "(# & 7) / 2 + 1",
                "(# & 1) * Integer.MAX_VALUE + 1",
                "(char) # >> 13");
    }

    private String guard(String index) {
        return program.dice
                .pick("# >= 0 && # < 4", "# >= 0 && # <= 4", "# > -2 && # < 4", "!(# < 0 || # > 3)")
                .replace("#", index);
    }

    /** Either the item's own element or out of bounds, but never another item's. */
    private String outsideTheRow() {
        return program.dice.pick(
                "note(out, row, ints.get(row + (# & -1024)));",
                "floats.set(row - (# & -1024), 1);",
                "longs.slice(row, row + 4).atomicAdd(# % 6, 1);",
                "shorts.view(128, 4).set(row / 4, # & 7, aShort);");
    }

    /** Kept to one line, since javac and Weft may blame different lines of one expression. */
    private Code value(Scope scope) {
        return program.expressions.leaf(INT, scope);
    }

    private static boolean isFlat(Variable array) {
        return array.type().equals(new Type.Array(INT, 1));
    }
}
