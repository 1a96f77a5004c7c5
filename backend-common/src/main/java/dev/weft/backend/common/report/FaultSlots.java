package dev.weft.backend.common.report;

import static dev.weft.backend.DriverQueue.CAPACITY;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.backend.LaunchReport;
import dev.weft.backend.common.DriverBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A queue's fault buffer: a ring with a record for each checked launch in flight. A launch costs no command here. The
 * records are fetched together, by a read that also serves as the marker, so that waiting is one round trip. A kernel
 * that <em>echoes</em> writes its record to the host's copy as well, and needs no read at all.
 */
public final class FaultSlots implements FaultRecords {
    static final int RECORD_BYTES = 4 * Long.BYTES;
    private static final int RING_BYTES = CAPACITY * RECORD_BYTES;

    /** The word of the buffer in which kernels that echo expect {@link #echoAddress()}. */
    public static final int ECHO_WORD = RING_BYTES / Long.BYTES + 1;

    private final ReportChannel channel;
    private final MirroredBuffer records;

    /** Each a {@link LaunchReport}, or the {@link Runnable} that delivers a replay's faults. */
    private final @Nullable Object[] reports = new Object[CAPACITY];

    /** Records are cleared when next claimed, so that nothing is enqueued without the run time's lock. */
    private final boolean[] soiled = new boolean[CAPACITY];

    private long address;
    private long claimed;
    private long fetched;
    private long delivered;

    public FaultSlots(ReportChannel channel) {
        this.channel = channel;
        records = new MirroredBuffer(channel, (ECHO_WORD + 1) * Long.BYTES);
    }

    ReportChannel channel() {
        return channel;
    }

    @Override
    public DriverBuffer buffer() {
        return records.onDevice();
    }

    /** Where the host's copy is. Valid after {@link #buffer()}. */
    public long echoAddress() {
        return records.onHost().address();
    }

    @Override
    public int claim(LaunchReport report, boolean echoes) {
        return take(report, echoes);
    }

    /** Gives a replay its place among the launches. It has records of its own, which it has fetched. */
    void deliverNext(Runnable delivery) {
        take(delivery, true);
    }

    private int take(Object report, boolean echoes) {
        int slot = slot(claimed);
        if (claimed == 0) {
            address = buffer().address();
        }
        if (soiled[slot]) {
            channel.zero(buffer(), (long) slot * RECORD_BYTES, RECORD_BYTES);
            records.onHost().setAtIndex(JAVA_LONG, 4L * slot, 0);
            soiled[slot] = false;
        }
        if (echoes && fetched == claimed) {
            fetched++;
        }
        claimed++;
        reports[slot] = report;
        return slot;
    }

    @Override
    public long address() {
        return address;
    }

    /** The number of launches so far. */
    public long claimed() {
        return claimed;
    }

    /** Enqueues reading the records claimed since the last call, from the first that is not echoed. Returns the read's event, or 0 if there are none. */
    public long fetch() {
        long event = 0;
        while (fetched < claimed) {
            long offset = (long) slot(fetched) * RECORD_BYTES;
            long count = Math.min(claimed - fetched, CAPACITY - slot(fetched));
            event = records.fetch(offset, count * RECORD_BYTES, fetched + count == claimed);
            fetched += count;
        }
        return event;
    }

    /** Reports the faults of the first so many launches, whose records have arrived. */
    public void deliver(long launches) {
        for (; delivered < launches; delivered++) {
            int slot = slot(delivered);
            int site = (int) word(slot, 0) - 1;
            if (reports[slot] instanceof Runnable delivery) {
                reports[slot] = null;
                delivery.run();
            } else if (site >= 0) {
                ((LaunchReport) Objects.requireNonNull(reports[slot]))
                        .fault(site, word(slot, 1), word(slot, 2), word(slot, 3));
                soiled[slot] = true;
            }
        }
    }

    /** Passes over launches whose records never arrived. */
    public void abandon(long launches) {
        for (; delivered < launches; delivered++) {
            soiled[slot(delivered)] = true;
        }
    }

    /** A word of the buffer that no launch uses, for a command that must write something. */
    public static long spareOffset() {
        return RING_BYTES;
    }

    private long word(int slot, int index) {
        return records.onHost().getAtIndex(JAVA_LONG, 4L * slot + index);
    }

    private static int slot(long launch) {
        return (int) (launch % CAPACITY);
    }

    public void close() {
        records.close();
    }
}
