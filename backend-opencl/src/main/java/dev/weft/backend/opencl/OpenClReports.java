package dev.weft.backend.opencl;

import dev.weft.backend.Buffer;
import dev.weft.backend.gpu.DeviceMemory;
import dev.weft.backend.gpu.ReportChannel;

/** Carries a queue's faults and prints to the host. */
record OpenClReports(OpenClDevice device, Commands commands) implements ReportChannel {
    @Override
    public DeviceMemory allocate(int bytes) {
        return device.allocateForReports(bytes);
    }

    @Override
    public Buffer allocateMirror(int bytes) {
        return device.allocateStaging(bytes);
    }

    @Override
    public void zero(DeviceMemory target, long offset, long bytes) {
        commands.fill((DeviceBuffer) target, offset, bytes, 0, Long.BYTES, false);
    }

    @Override
    public long read(DeviceMemory source, Buffer mirror, long offset, long bytes, boolean withEvent) {
        return commands.read((DeviceBuffer) source, offset, ((PinnedBuffer) mirror).address(offset), bytes, withEvent);
    }
}
