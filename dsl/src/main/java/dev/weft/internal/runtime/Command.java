package dev.weft.internal.runtime;

import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.FaultSite;
import dev.weft.backend.LaunchReport;
import dev.weft.internal.array.ApiAccess;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A launch, copy or fill in flight: the memory that it keeps alive, and what it has reported. Instances are reused. The
 * device's lock guards the former, and this object's monitor the latter.
 */
final class Command implements LaunchReport {
    /** From each array. Without a limit, a long run of faults that nobody waits for would take quadratic time. */
    private static final int MOST_INHERITED = 64;

    private final Timeline timeline;

    // Small arrays rather than lists, since a command has left the processor's cache by its next turn in the ring.
    private @Nullable Block[] blocks = new Block[4];
    private boolean[] isOutput = new boolean[4];
    private int count;

    private @Nullable List<Block> reused;
    private long ticket;
    private @Nullable KernelFacts kernel;
    private volatile @Nullable KernelFault fault;
    private @Nullable PrintLog prints;

    Command(Timeline timeline) {
        this.timeline = timeline;
    }

    void start(long ticket) {
        this.ticket = ticket;
    }

    void launches(KernelFacts kernel) {
        this.kernel = kernel;
    }

    /** Orders this command after earlier work that conflicts with it, and keeps the block until it has ended. */
    void use(Block block, boolean writes) {
        if (count == blocks.length) {
            blocks = Arrays.copyOf(blocks, 2 * count);
            isOutput = Arrays.copyOf(isOutput, 2 * count);
        }
        blocks[count] = block;
        isOutput[count++] = writes;
        if (block.takeReuse()) {
            reused = reused == null ? new ArrayList<>() : reused;
            reused.add(block);
        }
        block.acquire(timeline, ticket, writes);
    }

    /** Takes the driver's failure, if the command did not end normally. */
    void retire(Faults.@Nullable Fault lost) {
        while (reused != null && !reused.isEmpty()) {
            reused.removeLast().forgetFaults();
        }
        if (!timeline.device.faults.isEmpty()) {
            passOnFaults(false);
            passOnFaults(true);
        }
        KernelFault own = fault;
        if (own != null) {
            spoilOutputs(timeline.device.faults.add(
                    timeline, ticket, () -> ApiAccess.get().exception(own)));
            fault = null;
        } else if (lost != null) {
            spoilOutputs(lost);
        }
        while (count > 0) {
            Block block = block(--count);
            blocks[count] = null;
            block.release();
        }
        kernel = null;
    }

    /** What was computed from unspecified data is unspecified too, so reading it must throw as well. */
    private void passOnFaults(boolean ofOutputs) {
        for (int index = 0; index < count; index++) {
            if (isOutput[index] == ofOutputs) {
                block(index).unseenFaults(MOST_INHERITED).forEach(this::spoilOutputs);
            }
        }
    }

    private void spoilOutputs(Faults.Fault cause) {
        for (int index = 0; index < count; index++) {
            if (isOutput[index]) {
                block(index).spoil(cause);
            }
        }
    }

    private Block block(int index) {
        return Objects.requireNonNull(blocks[index]);
    }

    synchronized void flushPrints() {
        PrintLog log = prints;
        prints = null;
        if (log != null) {
            log.flush();
        }
    }

    @Override
    public void fault(int site, long item, long value, long limit) {
        fault(kernel().faultSites().get(site), item, value, limit, null);
    }

    @Override
    public synchronized void fault(FaultSite site, long item, long value, long limit, @Nullable Throwable cause) {
        if (fault == null) {
            fault = new KernelFault(kernel().name(), site, item, value, limit, cause);
        }
    }

    @Override
    public synchronized void print(int site, long item, long... arguments) {
        prints().add(site, item, arguments);
    }

    @Override
    public synchronized void print(String format, long item, Object... arguments) {
        prints().add(format, item, arguments);
    }

    @Override
    public synchronized void printBuffer(MemorySegment words) {
        prints().addBuffer(words);
    }

    private PrintLog prints() {
        if (prints == null) {
            prints = new PrintLog(kernel());
        }
        return prints;
    }

    private KernelFacts kernel() {
        return Objects.requireNonNull(kernel);
    }
}
