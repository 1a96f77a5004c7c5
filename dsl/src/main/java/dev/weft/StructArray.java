package dev.weft;

import dev.weft.internal.array.BufferCopy;
import dev.weft.internal.array.RecordLayout;
import dev.weft.internal.array.Region;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.List;

/**
 * An array of records on a device, laid out as C structs. Components may be primitives and their boxes, enums, other
 * such records, sealed interfaces of those, and arrays with a {@link Length}. None may be null.
 * For elements that are a sealed interface themselves, see {@link SealedArray}. In a named module, their package must be open to {@code dev.weft}.
 *
 * @param <R> the type of the elements
 */
public final class StructArray<R extends Record> extends DeviceArray {
    private final Class<R> type;
    final RecordLayout layout;

    @SuppressWarnings("unchecked") // Each caller has the layout of R.
    StructArray(RecordLayout layout, Region region) {
        super(region);
        this.type = (Class<R>) layout.type();
        this.layout = layout;
    }

    /** An array whose bytes are all zero. */
    public static <R extends Record> StructArray<R> allocate(Device device, Class<R> type, long length) {
        return allocate(device, RecordLayout.of(type), length);
    }

    /** An array of a generic record, whose bytes are all zero. */
    public static <R extends Record> StructArray<R> allocate(Device device, StructType<R> type, long length) {
        return allocate(device, type.layout, length);
    }

    static <R extends Record> StructArray<R> allocate(Device device, RecordLayout layout, long length) {
        return new StructArray<>(layout, Region.allocate(device, byte.class, layout.bytes(), length));
    }

    /** An array of a generic record, which holds a copy of the values. */
    public static <R extends Record> StructArray<R> of(Device device, StructType<R> type, List<R> values) {
        StructArray<R> array = allocate(device, type, values.size());
        array.copyFrom(values.toArray(array.newArray()));
        return array;
    }

    /** An array that holds a copy of the values. */
    public static <R extends Record> StructArray<R> of(Device device, R[] values) {
        @SuppressWarnings("unchecked") // Records are final, so an R[] holds exactly R; allocate refuses Record itself.
        Class<R> type = (Class<R>) values.getClass().getComponentType();
        StructArray<R> array = allocate(device, type, values.length);
        array.copyFrom(values);
        return array;
    }

    /** As {@link FloatArray#wrap(Device, long, long)}. */
    public static <R extends Record> StructArray<R> wrap(Device device, Class<R> type, long address, long length) {
        return wrap(device, type, address, length, () -> {});
    }

    /** As {@link FloatArray#wrap(Device, long, long, Runnable)}. */
    public static <R extends Record> StructArray<R> wrap(
            Device device, Class<R> type, long address, long length, Runnable release) {
        RecordLayout layout = RecordLayout.of(type);
        return new StructArray<>(layout, Region.wrap(device, byte.class, layout.bytes(), address, length, release));
    }

    /** The class of the elements. */
    public Class<R> type() {
        return type;
    }

    /** One element. On the host this waits, and is a transfer of its own. */
    public R get(long index) {
        long at = region.locate(index);
        byte[] bytes = new byte[layout.bytes()];
        region.elements().getRecord(at, bytes);
        return type.cast(layout.read(MemorySegment.ofArray(bytes), 0));
    }

    /** Replaces one element. On the host this waits, and is a transfer of its own. */
    public void set(long index, R value) {
        long at = region.locate(index);
        byte[] bytes = new byte[layout.bytes()];
        layout.write(MemorySegment.ofArray(bytes), 0, value);
        region.elements().setRecord(at, bytes);
    }

    @Override
    public StructArray<R> allocateLike(long length) {
        return allocate(device(), layout, length);
    }

    @Override
    public StructArray<R> slice(long from, long to) {
        return new StructArray<>(layout, region.slice(from, to));
    }

    @Override
    BufferCopy bufferCopy() {
        return new BufferCopy(region, layout);
    }

    /** Sets every element, without waiting. */
    public void fill(R value) {
        MemorySegment element = MemorySegment.ofArray(new byte[layout.bytes()]);
        layout.write(element, 0, value);
        region.fill(element);
    }

    /** Copies in a Java array of the same length, which may be changed as soon as this returns. */
    public void copyFrom(R[] source) {
        for (int index = 0; index < source.length; index++) {
            if (source[index] == null) {
                throw new NullPointerException("Element " + index + " is null; a StructArray holds values");
            }
        }
        region.writeEach(source.length, (memory, offset, index) -> layout.write(memory, offset, source[(int) index]));
    }

    /** Copies in an array of the same length, on any device. Within a device this does not wait. */
    public void copyFrom(StructArray<R> source) {
        region.copyFrom(source.region);
    }

    /** Waits, and copies the elements out to a Java array of the same length. */
    public void copyTo(R[] target) {
        region.readEach(
                target.length, (memory, offset, index) -> target[(int) index] = type.cast(layout.read(memory, offset)));
    }

    /** As {@code target.copyFrom(this)}. */
    public void copyTo(StructArray<R> target) {
        target.copyFrom(this);
    }

    /** Waits, and returns a copy of the elements. */
    public R[] toArray() {
        R[] values = newArray();
        copyTo(values);
        return values;
    }

    @SuppressWarnings("unchecked") // It is created as an array of R.
    private R[] newArray() {
        return (R[]) Array.newInstance(type, region.javaLength(length()));
    }
}
