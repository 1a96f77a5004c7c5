package dev.weft.backend.opencl;

import dev.weft.backend.LaunchReport;
import org.jspecify.annotations.Nullable;

/** A queue's print buffer, allocated when first needed. One is enough, since one launch in flight may print. */
final class PrintBuffer {
    private static final int BYTES = (1 + LaunchReport.PRINT_CAPACITY) * Long.BYTES;

    private final OpenClDevice device;
    private final Commands commands;
    private @Nullable Storage storage;
    private @Nullable LaunchReport unfetched;

    private record Storage(DeviceBuffer words, PinnedBuffer copy) {}

    PrintBuffer(OpenClDevice device, Commands commands) {
        this.device = device;
        this.commands = commands;
    }

    /** Empties the buffer for a launch, and returns its handle. */
    long claim(LaunchReport report) {
        if (storage == null) {
            storage = new Storage(device.allocate(BYTES), device.allocateStaging(BYTES));
        }
        commands.zero(storage.words(), 0, Long.BYTES);
        unfetched = report;
        return storage.words().handle();
    }

    /** Enqueues reading what was printed since the last call, and returns what delivers it once it has arrived. */
    Runnable fetch() {
        LaunchReport report = unfetched;
        if (report == null || storage == null) {
            return () -> {};
        }
        unfetched = null;
        PinnedBuffer copy = storage.copy();
        commands.read(storage.words(), 0, copy.address(0), BYTES, false);
        return () -> report.printBuffer(copy.hostMemory());
    }

    void close() {
        if (storage != null) {
            storage.words().close();
            storage.copy().close();
        }
    }
}
