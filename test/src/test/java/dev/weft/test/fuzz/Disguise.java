package dev.weft.test.fuzz;

import dev.weft.test.fuzz.Operand.Form;
import dev.weft.test.fuzz.Operand.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A detour by which an {@link Operand} reaches the same elements, half of it on the host and half in the kernel. */
sealed interface Disguise {
    record None() implements Disguise {}

    /** The host passes a view that has these origins, or else the kernel gives it them. */
    record Origins(int row, int column, boolean onHost) implements Disguise {}

    /** The host reverses the rows, and the kernel reverses them again. */
    record Reversed() implements Disguise {}

    /** The host passes the array as this type, which is no wider, and the kernel reads it as its own. */
    record OtherType(Buffer passed) implements Disguise {}

    static Disguise pick(Dice dice, Role role, Form form, @Nullable Buffer element) {
        if (element == null || dice.oneIn(2)) {
            return new None();
        } else if (form == Form.VIEW) {
            return dice.oneIn(3)
                    ? new Reversed()
                    : new Origins(dice.between(-3, 2), dice.between(-3, 2), dice.oneIn(2));
        }
        List<Buffer> others = Buffer.ALL.stream()
                .filter(other -> other != element && other.bytes() <= element.bytes())
                .toList();
        // Atomics need the array's own type.
        return role == Role.BINS || others.isEmpty() || !dice.oneIn(3) ? new None() : new OtherType(dice.pick(others));
    }
}
