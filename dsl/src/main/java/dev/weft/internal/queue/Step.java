package dev.weft.internal.queue;

import dev.weft.GroupItem;
import dev.weft.internal.queue.Command.Access;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Work as an immutable value, which a queue can be given now, or a graph can keep. Offsets and sizes are in bytes. */
public sealed interface Step {
    List<Access> accesses();

    /** Called with the lock. There must be room, and the buffers must be open. */
    void submitTo(Timeline timeline);

    default boolean prints() {
        return false;
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Launch(
            BoundLaunch launch, long[] words, @Nullable Consumer<GroupItem> method) implements Step {
        @Override
        public List<Access> accesses() {
            return launch.arrays();
        }

        @Override
        public boolean prints() {
            return !launch.kernel().facts().printSites().isEmpty();
        }

        @Override
        public void submitTo(Timeline timeline) {
            timeline.submit(launch, words, method);
        }
    }

    record Copy(Access source, long sourceOffset, Access target, long targetOffset, long bytes) implements Step {
        @Override
        public List<Access> accesses() {
            return List.of(source, target);
        }

        @Override
        public void submitTo(Timeline timeline) {
            timeline.submit(this);
        }
    }

    record Fill(Access target, long offset, long bytes, long pattern, int patternBytes) implements Step {
        @Override
        public List<Access> accesses() {
            return List.of(target);
        }

        @Override
        public void submitTo(Timeline timeline) {
            timeline.submit(this);
        }
    }

    /** No command, but the point at which to call {@link TrackedBuffer#reuse}. */
    record Reuse(TrackedBuffer buffer) implements Step {
        @Override
        public List<Access> accesses() {
            return List.of();
        }

        @Override
        public void submitTo(Timeline timeline) {
            buffer.reuse();
        }
    }
}
