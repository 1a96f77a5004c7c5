package dev.weft.backend.common.report;

import dev.weft.backend.LaunchReport;
import dev.weft.backend.common.DriverBuffer;
import org.jspecify.annotations.Nullable;

/** A queue's print buffer. One is enough, since only one launch in flight may print. */
public final class PrintBuffer {
    private static final int BYTES = (1 + LaunchReport.PRINT_CAPACITY) * Long.BYTES;

    private final ReportChannel channel;
    private final MirroredBuffer words;
    private @Nullable LaunchReport unfetched;

    public PrintBuffer(ReportChannel channel) {
        this.channel = channel;
        this.words = new MirroredBuffer(channel, BYTES);
    }

    /** Empties the buffer for a launch. */
    public DriverBuffer claim(LaunchReport report) {
        channel.zero(words.onDevice(), 0, Long.BYTES);
        unfetched = report;
        return words.onDevice();
    }

    /** Enqueues reading what was printed since the last call, and returns what delivers it once it has arrived. */
    public Runnable fetch() {
        LaunchReport report = unfetched;
        if (report == null) {
            return () -> {};
        }
        unfetched = null;
        words.fetch(0, BYTES, false);
        return () -> report.printBuffer(words.onHost());
    }

    public void close() {
        words.close();
    }
}
