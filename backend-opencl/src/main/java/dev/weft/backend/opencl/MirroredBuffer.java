package dev.weft.backend.opencl;

import dev.weft.DeviceException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A buffer that kernels report through, and the host's copy of it. Both are allocated at first use, as zeros. */
final class MirroredBuffer {
    private final OpenClDevice device;
    private final Commands commands;
    private final int bytes;
    private @Nullable DeviceBuffer original;
    private @Nullable PinnedBuffer mirror;

    MirroredBuffer(OpenClDevice device, Commands commands, int bytes) {
        this.device = device;
        this.commands = commands;
        this.bytes = bytes;
    }

    DeviceBuffer onDevice() {
        if (mirror == null) {
            mirror = device.allocateStaging(bytes);
        }
        if (original == null) {
            DeviceBuffer buffer = device.allocate(bytes);
            try {
                commands.zero(buffer, 0, bytes);
            } catch (DeviceException e) {
                buffer.close();
                throw e;
            }
            original = buffer;
        }
        return original;
    }

    MemorySegment onHost() {
        return Objects.requireNonNull(mirror).hostMemory();
    }

    /** Enqueues bringing part of the host's copy up to date. See {@link Commands} for the event. */
    long fetch(long offset, long count, boolean withEvent) {
        return commands.read(onDevice(), offset, onHost().address() + offset, count, withEvent);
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
