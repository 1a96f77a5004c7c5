package dev.weft.backend.opencl;

import dev.weft.backend.LaunchReport;
import org.jspecify.annotations.Nullable;

/** A queue's print buffer. One is enough, since only one launch in flight may print. */
final class PrintBuffer {
    private static final int BYTES = (1 + LaunchReport.PRINT_CAPACITY) * Long.BYTES;

    private final Commands commands;
    private final MirroredBuffer words;
    private @Nullable LaunchReport unfetched;

    PrintBuffer(OpenClDevice device, Commands commands) {
        this.commands = commands;
        this.words = new MirroredBuffer(device, commands, BYTES);
    }

    /** Empties the buffer for a launch, and returns its handle. */
    long claim(LaunchReport report) {
        commands.zero(words.onDevice(), 0, Long.BYTES);
        unfetched = report;
        return words.onDevice().handle();
    }

    /** Enqueues reading what was printed since the last call, and returns what delivers it once it has arrived. */
    Runnable fetch() {
        LaunchReport report = unfetched;
        if (report == null) {
            return () -> {};
        }
        unfetched = null;
        words.fetch(0, BYTES, false);
        return () -> report.printBuffer(words.onHost());
    }

    void close() {
        words.close();
    }
}
