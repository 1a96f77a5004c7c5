package dev.weft.internal.array;

import dev.weft.ArrayView;
import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.GroupItem;
import dev.weft.KernelException;
import dev.weft.StructArray;
import dev.weft.TileItem;
import dev.weft.internal.fault.KernelFault;
import dev.weft.internal.memory.DeviceMemory;
import dev.weft.internal.queue.Recording;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The parts of {@code dev.weft} that the run time needs and users must not see. */
public abstract class ApiAccess {
    private static @Nullable ApiAccess registered;

    protected static void register(ApiAccess access) {
        registered = access;
    }

    public static ApiAccess get() {
        return Holder.INSTANCE;
    }

    public abstract Region region(DeviceArray array);

    public abstract Region region(ArrayView view);

    public abstract Strides strides(ArrayView view);

    public abstract DeviceArray primitiveArray(Class<? extends DeviceArray> type, Region region);

    /** Of rank 4, with the type that the elements are stored as. */
    public abstract ArrayView carrierView(Region region, Strides strides);

    public abstract <R extends Record> StructArray<R> structArray(RecordLayout layout, Region region);

    public abstract RecordLayout layout(StructArray<?> array);

    public abstract TileItem tileItem(GroupItem group);

    public abstract KernelException exception(KernelFault fault);

    /** A constant, so that the JIT sees through the calls. */
    private static final class Holder {
        static final ApiAccess INSTANCE = load();

        private static ApiAccess load() {
            try {
                Class.forName("dev.weft.Internals");
            } catch (ClassNotFoundException e) {
                throw new LinkageError("weft-dsl is incomplete", e);
            }
            return Objects.requireNonNull(registered);
        }
    }

    /** What stands for the sequence that this thread's work for a queue joins: the graph that it is recording, or the queue. */
    public static Object sequenceOf(CommandQueue queue) {
        Recording recording = ((DeviceMemory.Owner) queue.device()).memory().recording();
        return recording == null ? queue : recording;
    }

    /**
     * Takes an array as scratch. Later work reads nothing that is in it now, so it inherits no fault from that. If it was
     * allocated for the graph that is being recorded, the graph does not clear it, and frees it.
     */
    public static void reuse(DeviceArray array) {
        get().region(array).allocation().reuse();
    }
}
