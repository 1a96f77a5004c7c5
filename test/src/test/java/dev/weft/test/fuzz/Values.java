package dev.weft.test.fuzz;

import dev.weft.test.fuzz.Type.Primitive;
import java.util.List;

/** Numbers for inputs and literals: many awkward ones, but enough plain ones that not every result is NaN. */
record Values(Dice dice) {
    private static final List<Integer> BOUNDARY_BITS = List.of(0, 1, 5, 6, 7, 8, 15, 16, 24, 31, 32, 53, 63);

    private static final List<Double> REALS = List.of(
            0.0,
            0.5,
            1.0,
            1.5,
            2.5,
            0x1p24,
            0x1p31,
            0x1p32,
            0x1p63,
            65504.0,
            (double) Float.MIN_VALUE,
            (double) Float.MIN_NORMAL,
            (double) Float.MAX_VALUE,
            Double.MIN_VALUE,
            Double.MIN_NORMAL,
            Double.MAX_VALUE,
            Double.POSITIVE_INFINITY,
            Double.NaN);

    long integer() {
        return switch (dice.between(0, 3)) {
            case 0 -> dice.between(-9, 70);
            case 1 -> sign() * (1L << dice.pick(BOUNDARY_BITS)) + dice.between(-1, 1);
            case 2 -> dice.bits() >> dice.between(0, 63);
            default -> dice.bits();
        };
    }

    double real() {
        return switch (dice.between(0, 9)) {
            case 0, 1 -> sign() * dice.pick(REALS);
            case 2 ->
                dice.oneIn(2)
                        ? Math.nextDown(dice.pick(REALS))
                        : Math.nextDown(dice.pick(REALS).floatValue());
            case 3 -> dice.oneIn(2) ? Double.longBitsToDouble(dice.bits()) : Float.intBitsToFloat((int) dice.bits());
            case 4 -> (double) integer();
            default -> Math.scalb((double) dice.bits(), dice.between(-66, -55));
        };
    }

    Object boxed(Primitive type) {
        return switch (type) {
            case BOOLEAN -> dice.oneIn(2);
            case BYTE -> (byte) integer();
            case SHORT -> (short) integer();
            case CHAR -> (char) integer();
            case INT -> (int) integer();
            case LONG -> integer();
            case FLOAT -> (float) real();
            case DOUBLE -> real();
        };
    }

    Code literal(Primitive type) {
        String text = switch (boxed(type)) {
            case Byte value -> "(byte) " + value;
            case Short value -> "(short) " + value;
            case Character value -> "(char) " + (int) value;
            case Long value -> value + "L";
            case Float value -> Float.isFinite(value) ? value + "f" : "Float." + nameOf(value);
            case Double value -> Double.isFinite(value) ? value.toString() : "Double." + nameOf(value);
            case Object value -> value.toString();
        };
        return Code.expression(type, text.startsWith("-") || text.startsWith("(") ? "(#)" : "#", text);
    }

    private int sign() {
        return dice.oneIn(2) ? 1 : -1;
    }

    private static String nameOf(double special) {
        return Double.isNaN(special) ? "NaN" : special > 0 ? "POSITIVE_INFINITY" : "NEGATIVE_INFINITY";
    }
}
