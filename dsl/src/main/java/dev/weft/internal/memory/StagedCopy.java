package dev.weft.internal.memory;

import dev.weft.backend.Buffer;
import dev.weft.internal.memory.Transfers.InFlight;
import dev.weft.internal.memory.Transfers.Transfer;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A transfer in chunks that take turns in the two halves of a staging buffer. */
final class StagedCopy implements AutoCloseable {
    private final DeviceMemory memory;
    private final Transfer transfer;
    private final long chunkBytes;
    private final long chunks;
    private final Buffer buffer;
    private final @Nullable InFlight[] halves = new InFlight[2];
    private long nanos;

    private StagedCopy(DeviceMemory memory, Transfer transfer) {
        this.memory = memory;
        this.transfer = transfer;
        chunkBytes = (long) (Staging.HALF_BYTES / transfer.elementBytes()) * transfer.elementBytes();
        chunks = Math.ceilDiv(transfer.bytes(), chunkBytes);
        buffer = memory.staging.borrow();
    }

    /** Called during a visit. */
    static long run(DeviceMemory memory, Transfer transfer) {
        try (StagedCopy copy = new StagedCopy(memory, transfer)) {
            if (transfer.writes()) {
                copy.write();
            } else {
                copy.read();
            }
            return copy.nanos;
        }
    }

    private void read() {
        enqueue(0);
        for (long chunk = 0; chunk < chunks; chunk++) {
            if (chunk + 1 < chunks) {
                enqueue(chunk + 1);
            }
            awaitHalf(chunk);
            visit(chunk);
        }
    }

    private void write() {
        for (long chunk = 0; chunk < chunks; chunk++) {
            awaitHalf(chunk);
            visit(chunk);
            enqueue(chunk);
        }
        awaitHalf(0);
        awaitHalf(1);
    }

    private void visit(long chunk) {
        MemorySegment both = Objects.requireNonNull(buffer.hostMemory());
        transfer.visitor().visit(both.asSlice(stagingOffset(chunk), size(chunk)), chunk * chunkBytes);
    }

    private void enqueue(long chunk) {
        halves[half(chunk)] =
                memory.transfers.enqueue(transfer, chunk * chunkBytes, buffer, stagingOffset(chunk), size(chunk));
    }

    private void awaitHalf(long chunk) {
        InFlight copy = halves[half(chunk)];
        if (copy != null) {
            halves[half(chunk)] = null;
            nanos += memory.transfers.await(copy);
        }
    }

    private static int half(long chunk) {
        return (int) (chunk % 2);
    }

    private static long stagingOffset(long chunk) {
        return (long) half(chunk) * Staging.HALF_BYTES;
    }

    private long size(long chunk) {
        return Math.min(chunkBytes, transfer.bytes() - chunk * chunkBytes);
    }

    /** After a failure, the device may still be using the buffer. */
    @Override
    public void close() {
        for (InFlight copy : halves) {
            if (copy != null) {
                try (var _ = memory.device.locked()) {
                    copy.end().await();
                }
            }
        }
        memory.staging.giveBack(buffer);
    }
}
