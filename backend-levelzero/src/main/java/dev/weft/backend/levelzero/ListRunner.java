package dev.weft.backend.levelzero;

import static dev.weft.backend.levelzero.Ze.*;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.DeviceException;
import dev.weft.backend.levelzero.LevelZeroGraph.ClosedList;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs closed lists in their place among the commands of an immediate list. In Level Zero 1.4 only a command queue can
 * execute one, so this has one on the same engine, and the list's events order the two. Calls must not overlap.
 */
final class ListRunner {
    private final Context context;
    private final CommandList immediate;
    private final int engine;
    private final @Nullable Pacer pacer;
    private final Fields fenceDescription = Struct.FENCE_DESC.in(Arena.ofAuto());
    private final MemorySegment listHandle = Arena.ofAuto().allocate(JAVA_LONG);
    private final List<Fence> unclaimed = new ArrayList<>();

    /** 0 until it is first needed. */
    private long queue;

    /** Says that the device has let go of a list, which is later than the list's own last event. */
    record Fence(Context context, long handle) {
        void await() {
            context.await(zeFenceHostSynchronize, handle, Event.FOR_EVER);
        }

        void close() {
            context.release(zeFenceDestroy, handle);
        }
    }

    ListRunner(Context context, CommandList immediate, int engine, @Nullable Pacer pacer) {
        this.context = context;
        this.immediate = immediate;
        this.engine = engine;
        this.pacer = pacer;
    }

    /** Each wait is submitted after its signal, so an engine that runs both in one order does not deadlock. */
    void run(ClosedList list) {
        if (queue == 0) {
            queue = context.createOnEngine(zeCommandQueueCreate, engine);
        }
        boolean isPaced = pacer != null && pacer.mayWait();
        immediate.signal(list.start());
        if (isPaced) {
            list.start().await(Event.FOR_EVER);
        }
        Fence fence = execute(list.commands());
        if (isPaced) {
            fence.await();
        }
        try {
            immediate.waitFor(list.end());
        } catch (DeviceException refusal) {
            throw context.lose(refusal); // Nothing would wait for the list.
        }
    }

    private Fence execute(CommandList list) {
        Fence fence = new Fence(context, context.create(zeFenceCreate, queue, fenceDescription.address()));
        try {
            listHandle.set(JAVA_LONG, 0, list.handle);
            context.call(zeCommandQueueExecuteCommandLists, queue, 1, listHandle.address(), fence.handle);
        } catch (DeviceException refusal) {
            fence.close();
            throw refusal;
        }
        unclaimed.add(fence);
        return fence;
    }

    /** Waits until the device has let go of every list, and returns false if the time ran out. */
    boolean awaitIdle(long nanos) {
        return queue == 0 || context.await(zeCommandQueueSynchronize, queue, nanos);
    }

    /** The fences of the lists since the last call, which the caller must close. */
    List<Fence> takeFences() {
        List<Fence> fences = List.copyOf(unclaimed);
        unclaimed.clear();
        return fences;
    }

    void close() {
        takeFences().forEach(Fence::close);
        if (queue != 0) {
            context.release(zeCommandQueueDestroy, queue);
        }
    }
}
