package dev.weft.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One of OpenCL's {@code clGet…Info} functions, with its object filled in. */
interface Query {
    int get(int name, long size, long value, long sizeReturned);

    /** A value of up to 8 bytes. */
    default long number(int name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(JAVA_LONG);
            check(get(name, Long.BYTES, value.address(), 0), name);
            return value.get(JAVA_LONG, 0);
        }
    }

    default long[] numbers(int name) {
        ByteBuffer bytes = bytes(name);
        long[] numbers = new long[bytes.remaining() / Long.BYTES];
        bytes.asLongBuffer().get(numbers);
        return numbers;
    }

    default String text(int name) {
        return UTF_8.decode(bytes(name)).toString().trim();
    }

    default ByteBuffer bytes(int name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment size = arena.allocate(JAVA_LONG);
            check(get(name, 0, 0, size.address()), name);
            MemorySegment value = arena.allocate(size.get(JAVA_LONG, 0), Long.BYTES);
            if (value.byteSize() > 0) {
                check(get(name, value.byteSize(), value.address(), 0), name);
            }
            return ByteBuffer.wrap(value.toArray(JAVA_BYTE)).order(ByteOrder.nativeOrder());
        }
    }

    private static void check(int status, int name) {
        if (status != 0) {
            throw Status.failure(status, "The query 0x" + Integer.toHexString(name));
        }
    }

    /** The function itself, where it takes one object. */
    interface Getter {
        int get(long object, int name, long size, long value, long sizeReturned);
    }

    static Query of(Getter getter, long object) {
        return (name, size, value, returned) -> getter.get(object, name, size, value, returned);
    }
}
