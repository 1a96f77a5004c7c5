package dev.weft.processor.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement. Labels are numbers, unique within a member. */
public sealed interface Step {
    Step NOTHING = new Sequence(List.of());

    record Sequence(List<Step> steps) implements Step {}

    /** Brings a variable into scope without a value; an initialiser follows as an assignment. */
    record Declare(Local local) implements Step {}

    record Evaluate(Position position, Term term) implements Step {}

    record If(Position position, Term condition, Step then, Step otherwise) implements Step {}

    /** Tests the condition, then runs the body, which ends with a {@code for} loop's update. */
    record Loop(Position position, int label, Term condition, Step body, boolean unroll) implements Step {}

    record Labelled(int label, Step body) implements Step {}

    /** Every jump: leaves the loop, labelled statement or {@link Term.Compute} that has this label. */
    record Leave(Position position, int label, @Nullable Term value) implements Step {}

    record Assert(Position position, Term condition, String message) implements Step {}
}
