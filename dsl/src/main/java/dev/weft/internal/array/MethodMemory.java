package dev.weft.internal.array;

import dev.weft.DeviceArray;
import dev.weft.GroupItem;
import dev.weft.StructArray;
import dev.weft.backend.Buffer;
import java.util.function.Function;

/** Memory for a device that runs the user's own method, with the user's own array objects. */
public final class MethodMemory {
    private MethodMemory() {}

    /**
     * Runs {@code body} on this thread, sending each access to an element of an array or view to {@code
     * storage.apply(buffer)}, even if the user has closed the array since the launch. Threads that the body starts must
     * call this themselves. The function is called for every access.
     */
    public static void redirect(Function<Buffer, Elements> storage, Runnable body) {
        Region.redirect(storage, body);
    }

    /** A local array of a primitive type, such as {@code FloatArray.class}. Its first element has index 0. */
    public static <A extends DeviceArray> A localArray(Class<A> type, int length, Elements storage) {
        return type.cast(ApiAccess.get().primitiveArray(type, Region.local(storage, length)));
    }

    /** A local array of records. */
    public static <R extends Record> StructArray<R> localStructs(Class<R> type, int length, Elements storage) {
        return ApiAccess.get().structArray(RecordLayout.of(type), Region.local(storage, length));
    }

    /** A local array of records that are like the example, in the local bytes that the item gives. */
    public static <R extends Record> StructArray<R> localStructs(R example, int length, GroupItem item) {
        RecordLayout layout = RecordLayout.like(example);
        Region bytes = ApiAccess.get().region(item.localBytes(Math.multiplyExact(length, layout.bytes())));
        return ApiAccess.get().structArray(layout, Region.local(bytes.elements().resized(layout.bytes()), length));
    }

    /** The size of a record in a {@link StructArray}. */
    public static int recordBytes(Class<? extends Record> type) {
        return RecordLayout.of(type).bytes();
    }
}
