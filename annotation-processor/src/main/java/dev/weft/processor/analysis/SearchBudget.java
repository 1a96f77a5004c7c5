package dev.weft.processor.analysis;

import java.util.Optional;
import java.util.function.Supplier;

/** Keeps the search for one kernel's bounds short and shallow. What it cuts off keeps its check. */
public final class SearchBudget {
    private static final int MOST_STEPS = 20_000;
    private static final int DEEPEST = 100;

    private int steps;
    private int depth;

    public <T> Optional<T> spend(Supplier<Optional<T>> step) {
        if (++steps > MOST_STEPS || depth == DEEPEST) {
            return Optional.empty();
        }
        depth++;
        Optional<T> result = step.get();
        depth--;
        return result;
    }
}
