package dev.weft.backend.common.report;

import dev.weft.DeviceException;
import dev.weft.backend.Buffer;
import dev.weft.backend.common.DriverBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A buffer that kernels report through, and the host's copy of it. Both are allocated at first use, as zeros. */
final class MirroredBuffer {
    private final ReportChannel channel;
    private final int bytes;
    private @Nullable DriverBuffer original;
    private @Nullable Buffer mirror;

    MirroredBuffer(ReportChannel channel, int bytes) {
        this.channel = channel;
        this.bytes = bytes;
    }

    DriverBuffer onDevice() {
        if (mirror == null) {
            mirror = channel.allocateMirror(bytes);
        }
        if (original == null) {
            DriverBuffer buffer = channel.allocate(bytes);
            try {
                channel.zero(buffer, 0, bytes);
            } catch (DeviceException e) {
                buffer.close();
                throw e;
            }
            original = buffer;
        }
        return original;
    }

    MemorySegment onHost() {
        return Objects.requireNonNull(Objects.requireNonNull(mirror).hostMemory());
    }

    /** Enqueues bringing part of the host's copy up to date. See {@link ReportChannel#read} for the event. */
    long fetch(long offset, long count, boolean withEvent) {
        return channel.read(onDevice(), Objects.requireNonNull(mirror), offset, count, withEvent);
    }

    void close() {
        if (original != null) {
            original.close();
        }
        if (mirror != null) {
            mirror.close();
        }
    }
}
