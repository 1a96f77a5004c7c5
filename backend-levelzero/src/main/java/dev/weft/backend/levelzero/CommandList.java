package dev.weft.backend.levelzero;

import static dev.weft.backend.levelzero.Ze.*;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A command list, kept in order. Level Zero 1.4 lets a list's commands overlap, so a barrier goes between each two.
 * Only a {@link Pacer} makes a call block. Calls must not overlap.
 */
final class CommandList {
    final long handle;

    private final Context context;
    private final @Nullable Pacer pacer;

    /** For what a call takes by pointer: a pattern, an event, or a {@code ze_group_count_t}. */
    private final MemorySegment scratch = Arena.ofAuto().allocate(JAVA_LONG, 2);

    private boolean needsBarrier;

    private CommandList(Context context, long handle, @Nullable Pacer pacer) {
        this.context = context;
        this.handle = handle;
        this.pacer = pacer;
    }

    /** A list that submits each command as it is appended. */
    static CommandList immediate(Context context, int engine, @Nullable Pacer pacer) {
        return new CommandList(context, context.createOnEngine(zeCommandListCreateImmediate, engine), pacer);
    }

    /** A list that only records, for a {@link ListRunner}. */
    static CommandList regular(Context context) {
        try (Arena arena = Arena.ofConfined()) {
            Fields list =
                    Struct.COMMAND_LIST_DESC.in(arena).set("commandQueueGroupOrdinal", context.device.computeGroup());
            return new CommandList(
                    context,
                    context.create(zeCommandListCreate, context.handle, context.device.handle(), list.address()),
                    null);
        }
    }

    /** The counts are unsigned. */
    void launch(long kernel, int groupsX, int groupsY, int groupsZ) {
        order();
        scratch.setAtIndex(JAVA_INT, 0, groupsX);
        scratch.setAtIndex(JAVA_INT, 1, groupsY);
        scratch.setAtIndex(JAVA_INT, 2, groupsZ);
        context.call(zeCommandListAppendLaunchKernel, handle, kernel, scratch.address(), 0);
    }

    void copy(long source, long target, long bytes) {
        order();
        context.call(zeCommandListAppendMemoryCopy, handle, target, source, bytes);
    }

    /** See {@link Filler} before giving a pattern of more than a byte. */
    void fill(long target, long bytes, long pattern, int patternBytes) {
        order();
        scratch.set(JAVA_LONG, 0, pattern);
        context.call(zeCommandListAppendMemoryFill, handle, target, scratch.address(), patternBytes, bytes);
    }

    void writeTimestamp(long target) {
        order();
        context.call(zeCommandListAppendWriteGlobalTimestamp, handle, target);
    }

    /** A barrier that waits for an event need not wait for earlier commands, so it counts as a command. */
    void waitFor(Event event) {
        order();
        scratch.set(JAVA_LONG, 0, event.handle);
        context.call(zeCommandListAppendBarrier, handle, 0, 1, scratch.address());
    }

    /** Returns the handle, for commands that will be kept apart from those before and after, but not from each other. */
    long lend() {
        order();
        return handle;
    }

    /** Signals an event when all commands so far have ended. */
    void signal(Event event) {
        context.call(zeCommandListAppendBarrier, handle, event.handle, 0, 0);
        needsBarrier = false;
    }

    /** Lets the next command overlap those since the last barrier. */
    void overlapNext() {
        needsBarrier = false;
    }

    /** Ends the recording of a regular list. */
    void seal() {
        context.call(zeCommandListClose, handle);
    }

    /** Comes before each command. */
    private void order() {
        if (pacer != null) {
            pacer.settle(this);
        }
        if (needsBarrier) {
            context.call(zeCommandListAppendBarrier, handle, 0, 0, 0);
        }
        needsBarrier = true;
    }

    void close() {
        context.release(zeCommandListDestroy, handle);
    }
}
