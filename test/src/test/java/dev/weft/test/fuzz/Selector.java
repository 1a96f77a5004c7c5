package dev.weft.test.fuzz;

import dev.weft.test.fuzz.Type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a switch tests, and labels that cover it, in any order. */
record Selector(Code value, List<String> labels) {
    static Selector random(Program program, Scope scope, int depth) {
        Dice dice = program.dice;
        if (dice.oneIn(4)) {
            Code suit = program.expressions.of(new Type.Suit(), scope, depth);
            boolean exhaustive = dice.oneIn(2);
            return new Selector(suit, labels(dice, Type.Suit.CONSTANTS.subList(exhaustive ? 0 : 1, 4), !exhaustive));
        }
        Code number = program.expressions.of(Primitive.INT, scope, depth);
        int spacing = dice.pick(List.of(1, 1, 7, 1_000_003));
        List<String> constants = Stream.of(-2, -1, 0, 1, 3)
                .filter(_ -> !dice.oneIn(3))
                .map(constant -> String.valueOf(constant * spacing))
                .toList();
        String pattern = spacing > 1 ? "# % 4 * " + spacing : dice.pick("# % 4", "(byte) (# % 4)", "(short) (# % 4)");
        return new Selector(Code.of(pattern, number), labels(dice, constants, true));
    }

    private static List<String> labels(Dice dice, List<String> constants, boolean withDefault) {
        List<String> labels = new ArrayList<>();
        for (String constant : constants) {
            if (!labels.isEmpty() && dice.oneIn(3)) {
                labels.add(labels.removeLast() + ", " + constant);
            } else {
                labels.add(dice.between(0, labels.size()), "case " + constant);
            }
        }
        if (withDefault) {
            labels.add(dice.between(0, labels.size()), "default");
        }
        return labels;
    }
}
