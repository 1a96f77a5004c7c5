package dev.weft.internal.array;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ReadOnlyBufferException;
import org.jspecify.annotations.Nullable;

/** A copy between an array, which is little-endian, and what remains of an NIO buffer, which it uses up. */
public final class BufferCopy {
    private final Region region;
    private final @Nullable RecordLayout records;
    private final int elementBytes;

    /** The layout is null for an array of primitives. */
    public BufferCopy(Region region, @Nullable RecordLayout records) {
        this.region = region;
        this.records = records;
        elementBytes = region.allocation().shape().elementBytes();
    }

    public void from(Buffer source, ByteOrder order) {
        requireRemaining(source);
        MemorySegment host = MemorySegment.ofBuffer(source);
        if (needsSwap(order)) {
            region.allocation()
                    .write(region.offset(), region.length(), (chunk, done) -> swap(part(host, chunk, done), chunk));
        } else {
            region.write(host);
        }
        source.position(source.limit());
    }

    public void to(Buffer target, ByteOrder order) {
        requireWritable(target);
        MemorySegment host = MemorySegment.ofBuffer(target);
        if (needsSwap(order)) {
            region.allocation()
                    .read(region.offset(), region.length(), (chunk, done) -> swap(chunk, part(host, chunk, done)));
        } else {
            region.read(host);
        }
        target.position(target.limit());
    }

    /** For a buffer whose values the visitor converts. */
    public void eachFrom(Buffer source, Region.ElementVisitor visitor) {
        requireRemaining(source);
        region.writeEach(region.length(), visitor);
        source.position(source.limit());
    }

    public void eachTo(Buffer target, Region.ElementVisitor visitor) {
        requireWritable(target);
        region.readEach(region.length(), visitor);
        target.position(target.limit());
    }

    private void requireWritable(Buffer target) {
        if (target.isReadOnly()) {
            throw new ReadOnlyBufferException();
        }
        requireRemaining(target);
    }

    private void requireRemaining(Buffer buffer) {
        region.requireOpen();
        long wanted = buffer instanceof ByteBuffer ? region.length() * elementBytes : region.length();
        if (buffer.remaining() != wanted) {
            throw new IllegalArgumentException("Cannot copy between an array of " + wanted
                    + (buffer instanceof ByteBuffer ? " bytes" : " elements") + " and a buffer with "
                    + buffer.remaining() + " remaining, from position " + buffer.position() + " to limit "
                    + buffer.limit() + ": they must be equal. Flip or limit the buffer, or slice the array.");
        }
    }

    private boolean needsSwap(ByteOrder order) {
        return order == BIG_ENDIAN && elementBytes > 1;
    }

    private static MemorySegment part(MemorySegment host, MemorySegment chunk, long done) {
        return host.asSlice(done, chunk.byteSize());
    }

    /** Copies whole elements, and reverses the bytes of each number in them. */
    private void swap(MemorySegment from, MemorySegment to) {
        if (records != null) {
            to.copyFrom(from);
            for (long at = 0; at < to.byteSize(); at += elementBytes) {
                records.reverseBytes(to, at);
            }
            return;
        }
        ValueLayout number = switch (elementBytes) {
            case Short.BYTES -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case Integer.BYTES -> ValueLayout.JAVA_INT_UNALIGNED;
            default -> ValueLayout.JAVA_LONG_UNALIGNED;
        };
        MemorySegment.copy(
                from,
                number.withOrder(BIG_ENDIAN),
                0,
                to,
                number.withOrder(LITTLE_ENDIAN),
                0,
                to.byteSize() / elementBytes);
    }
}
