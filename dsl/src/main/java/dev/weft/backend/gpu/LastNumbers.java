package dev.weft.backend.gpu;

import dev.weft.backend.Dispatch;
import dev.weft.internal.plan.LaunchState;
import org.jspecify.annotations.Nullable;

/** Tells cheaply that a launch has the words, sizes and groups of the one before it. Not thread-safe. */
public final class LastNumbers {
    private @Nullable LaunchState source;
    private long revision;

    /** Takes note of a launch, and returns false only if its numbers are sure to be those last noted. */
    public boolean replaceWith(Dispatch launch) {
        LaunchState state = (LaunchState) launch;
        if (state == source && state.revision() == revision) {
            return false;
        }
        source = state;
        revision = state.revision();
        return true;
    }
}
