package dev.weft.backend.opencl;

import static dev.weft.backend.DriverQueue.CAPACITY;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.backend.LaunchReport;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A queue's fault buffer: a ring with a record for each checked launch in flight. A launch costs no command here. The
 * records are fetched together, by a read that also serves as the marker, so that waiting is one round trip.
 */
final class FaultSlots {
    private static final int RECORD_BYTES = 4 * Long.BYTES;
    private static final int RING_BYTES = CAPACITY * RECORD_BYTES;

    private final Commands commands;
    private final MirroredBuffer records;
    private final @Nullable LaunchReport[] reports = new LaunchReport[CAPACITY];
    private long claimed;
    private long fetched;
    private long delivered;

    FaultSlots(OpenClDevice device, Commands commands) {
        this.commands = commands;
        records = new MirroredBuffer(device, commands, RING_BYTES + Long.BYTES);
    }

    long buffer() {
        return records.onDevice().handle();
    }

    /** Returns the slot for a launch. */
    int claim(LaunchReport report) {
        int slot = slot(claimed++);
        reports[slot] = report;
        return slot;
    }

    /** The number of launches so far. */
    long claimed() {
        return claimed;
    }

    /** Enqueues reading the records claimed since the last call. Returns the read's event, or 0 if there are none. */
    long fetch() {
        long event = 0;
        while (fetched < claimed) {
            long offset = (long) slot(fetched) * RECORD_BYTES;
            long count = Math.min(claimed - fetched, CAPACITY - slot(fetched));
            event = records.fetch(offset, count * RECORD_BYTES, fetched + count == claimed);
            fetched += count;
        }
        return event;
    }

    /** Reports the faults of the first so many launches, whose records have arrived, and clears them for reuse. */
    void deliver(long launches) {
        for (; delivered < launches; delivered++) {
            int slot = slot(delivered);
            int site = (int) word(slot, 0) - 1;
            if (site >= 0) {
                Objects.requireNonNull(reports[slot]).fault(site, word(slot, 1), word(slot, 2), word(slot, 3));
                commands.zero(records.onDevice(), (long) slot * RECORD_BYTES, RECORD_BYTES);
            }
        }
    }

    /** Passes over launches whose records never arrived. */
    void abandon(long launches) {
        delivered = launches;
    }

    /**
     * Enqueues a command that does nothing of note, and returns its event. Several drivers give a plain marker no time,
     * or the time at which it was submitted.
     */
    long timestamp() {
        return commands.fill(records.onDevice(), RING_BYTES, Long.BYTES, 0, Long.BYTES, true);
    }

    private long word(int slot, int index) {
        return records.onHost().getAtIndex(JAVA_LONG, 4L * slot + index);
    }

    private static int slot(long launch) {
        return (int) (launch % CAPACITY);
    }

    void close() {
        records.close();
    }
}
