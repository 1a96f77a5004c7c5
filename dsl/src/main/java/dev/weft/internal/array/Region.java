package dev.weft.internal.array;

import dev.weft.Device;
import dev.weft.backend.Buffer;
import dev.weft.backend.BufferShape;
import dev.weft.backend.Carrier;
import dev.weft.internal.memory.Allocation;
import dev.weft.internal.memory.WrappedMemory;
import dev.weft.internal.queue.Callbacks;
import dev.weft.internal.queue.Recording;
import dev.weft.internal.queue.TrackedBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What an array of any type is: a run of elements in an allocation, or in a group's local memory. */
public final class Region implements Recording.Operand {
    private static final ScopedValue<Function<Buffer, Elements>> REDIRECTED = ScopedValue.newInstance();

    /** The longest array that every JVM can create. */
    private static final int MAX_JAVA_LENGTH = Integer.MAX_VALUE - 8;

    private final @Nullable Allocation allocation;
    private final Elements elements;
    private final long offset;
    private final long length;
    private final boolean isSlice;
    private volatile boolean closed;

    /** Reads or writes the element at {@code offset} in {@code memory}, which is the region's {@code index}th. */
    public interface ElementVisitor {
        void visit(MemorySegment memory, long offset, long index);
    }

    private Region(@Nullable Allocation allocation, Elements elements, long offset, long length, boolean isSlice) {
        this.allocation = allocation;
        this.elements = elements;
        this.offset = offset;
        this.length = length;
        this.isSlice = isSlice;
    }

    /** The carrier is a primitive type. */
    public static Region allocate(Device device, Class<?> carrier, int elementBytes, long length) {
        Objects.requireNonNull(device, "device");
        if (length < 0) {
            throw new IllegalArgumentException("An array's length cannot be negative: " + length);
        }
        return whole(new Allocation(device, shape(carrier, elementBytes, Math.max(length, 1))), length);
    }

    public static Region wrap(
            Device device, Class<?> carrier, int elementBytes, long address, long length, Runnable release) {
        Objects.requireNonNull(device, "device");
        WrappedMemory memory = new WrappedMemory(address, release);
        return whole(new Allocation(device, shape(carrier, elementBytes, length), memory), length);
    }

    private static BufferShape shape(Class<?> carrier, int elementBytes, long length) {
        return new BufferShape(Carrier.valueOf(carrier.getName().toUpperCase(Locale.ROOT)), elementBytes, length);
    }

    private static Region whole(Allocation allocation, long length) {
        return new Region(allocation, new HostElements(allocation), 0, length, false);
    }

    public static Region local(Elements storage, int length) {
        return new Region(null, storage, 0, length, false);
    }

    public static void redirect(Function<Buffer, Elements> storage, Runnable body) {
        ScopedValue.where(REDIRECTED, storage).run(body);
    }

    public long length() {
        return length;
    }

    /** The index in the allocation of the first element. */
    public long offset() {
        return offset;
    }

    public Device device() {
        return allocation().device();
    }

    public Allocation allocation() {
        if (allocation == null) {
            throw new IllegalStateException("A local array exists only inside its kernel");
        }
        return allocation;
    }

    int elementBytes() {
        return elements.elementBytes();
    }

    private long firstByte() {
        return offset * elementBytes();
    }

    private long endByte() {
        return (offset + length) * elementBytes();
    }

    public boolean overlaps(Region other) {
        return allocation().sharesMemoryWith(other.allocation())
                && Math.max(firstByte(), other.firstByte()) < Math.min(endByte(), other.endByte());
    }

    public boolean contains(Region other) {
        return allocation().sharesMemoryWith(other.allocation())
                && firstByte() <= other.firstByte()
                && other.endByte() <= endByte();
    }

    @Override
    public TrackedBuffer state() {
        return allocation().state();
    }

    @Override
    public boolean isClosed() {
        return closed || (allocation != null && allocation.isClosed());
    }

    /** Checks an index, and turns it into one for {@link #elements()}. */
    public long locate(long index) {
        return offset + Checks.index(index, length);
    }

    public long locateVector(long index, int lanes) {
        long first = locate(index);
        Checks.index(index + lanes - 1, length);
        if (first % lanes != 0) {
            throw Checks.misaligned(index, length);
        }
        return first;
    }

    public Elements elements() {
        if (allocation == null) {
            return elements;
        } else if (REDIRECTED.isBound()) {
            return REDIRECTED.get().apply(allocation.buffer()).resized(elementBytes());
        }
        requireOpen();
        return elements;
    }

    public Region slice(long from, long to) {
        Checks.slice(from, to, length);
        if (!REDIRECTED.isBound()) {
            requireOpen();
        }
        return new Region(allocation, elements, offset + from, to - from, true);
    }

    /** The same bytes as other elements. Like a slice, it does not own them. */
    public Region as(Carrier carrier) {
        int bytes = carrier.bytes();
        if (firstByte() % bytes != 0 || endByte() % bytes != 0) {
            throw Checks.argument("The array has " + (endByte() - firstByte()) + " bytes from byte " + firstByte()
                    + " of its allocation, but the new type needs both to be multiples of " + bytes + " bytes");
        }
        if (!REDIRECTED.isBound()) {
            requireOpen();
        }
        return new Region(
                allocation == null ? null : allocation.as(carrier),
                elements.resized(bytes),
                firstByte() / bytes,
                (endByte() - firstByte()) / bytes,
                true);
    }

    /** A new allocation of the same elements, on the same device. */
    Region allocateLike(long count) {
        BufferShape shape = allocation().shape();
        return whole(
                new Allocation(device(), new BufferShape(shape.carrier(), shape.elementBytes(), Math.max(count, 1))),
                count);
    }

    public long settledAddress() {
        requireOpen();
        return allocation().settledAddress(offset, length);
    }

    /** Refuses a count of its elements that no Java array can hold. */
    public int javaLength(long count) {
        requireOpen();
        if (count > MAX_JAVA_LENGTH) {
            throw new IllegalStateException(count + " elements do not fit in a Java array, whose limit is "
                    + MAX_JAVA_LENGTH + ". Copy slices, or copy to a MemorySegment.");
        }
        return (int) count;
    }

    public void requireLength(long other) {
        requireOpen();
        if (other != length) {
            throw new IllegalArgumentException("Cannot copy between lengths " + length + " and " + other
                    + ": they must be equal. Use slice(from, to) to copy a part.");
        }
    }

    public void read(MemorySegment target) {
        requireSize(target);
        allocation().read(offset, length, target);
    }

    public void write(MemorySegment source) {
        requireSize(source);
        allocation().write(offset, length, source);
    }

    public void readEach(long count, ElementVisitor visitor) {
        requireLength(count);
        allocation().read(offset, length, (chunk, done) -> visitEach(chunk, done, visitor));
    }

    public void writeEach(long count, ElementVisitor visitor) {
        requireLength(count);
        allocation().write(offset, length, (chunk, done) -> visitEach(chunk, done, visitor));
    }

    private void visitEach(MemorySegment chunk, long done, ElementVisitor visitor) {
        int elementBytes = allocation().shape().elementBytes();
        long index = done / elementBytes;
        for (long at = 0; at < chunk.byteSize(); at += elementBytes) {
            visitor.visit(chunk, at, index++);
        }
    }

    public void fill(long bits) {
        requireOpen();
        allocation().fill(offset, length, bits);
        noteUse("the target of a fill");
    }

    public void fill(MemorySegment element) {
        requireOpen();
        allocation().fill(offset, length, element);
        noteUse("the target of a fill");
    }

    public void copyFrom(Region source) {
        source.requireOpen();
        requireLength(source.length);
        allocation().copyFrom(source.allocation(), source.offset, offset, length);
        source.noteUse("the source of a copy");
        noteUse("the target of a copy");
    }

    void noteUse(String role) {
        Recording recording = allocation().recording();
        if (recording != null) {
            recording.use(this, () -> role + ", of length " + length + ",");
        }
    }

    public void close() {
        Callbacks.refuseReentry();
        closed = true;
        if (!isSlice) {
            allocation().close();
        }
    }

    private void requireSize(MemorySegment segment) {
        requireOpen();
        long bytes = length * allocation().shape().elementBytes();
        if (segment.byteSize() != bytes) {
            throw new IllegalArgumentException("Cannot copy between an array of " + bytes + " bytes and a segment of "
                    + segment.byteSize() + ": they must be equal. Use slices to copy a part.");
        }
    }

    public void requireOpen() {
        if (isClosed()) {
            throw allocation().closedException();
        }
    }
}
