package dev.weft.internal.queue;

import dev.weft.internal.profile.Activity;
import dev.weft.internal.profile.Profiler;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Times one command for the profiler, between two timed fences. Used with the device's lock. */
public final class Stopwatch {
    private final long submitted = System.nanoTime();
    private final Fence start;
    private @Nullable Fence end;

    private Stopwatch(Timeline timeline) {
        start = timeline.fenceBeforeCommand();
    }

    /**
     * Called just before the driver gets the command, so that waiting for other queues is not counted. Returns null
     * unless the profiler is on.
     */
    public static @Nullable Stopwatch start(Timeline timeline) {
        return Profiler.isOn() ? new Stopwatch(timeline) : null;
    }

    /** Called just after the driver has got the command. */
    public Fence stop() {
        end = start.timeline.newEventFence();
        return end;
    }

    /** Stops, and tells the profiler when the command has ended, unless the driver fails. */
    @SuppressWarnings("FutureReturnValueIgnored") // That failure reaches the user through a wait.
    public void stopAndRecord(Activity activity) {
        stop().whenPassed().thenRun(() -> Profiler.record(activity, place(), nanos()));
    }

    private Profiler.Place place() {
        return new Profiler.Place(start.timeline.device, start.timeline, submitted, start.nanoTime());
    }

    /** Called once the command has ended. */
    public long nanos() {
        return Objects.requireNonNull(end).nanoTime() - start.nanoTime();
    }
}
