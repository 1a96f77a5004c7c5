package dev.weft.internal.queue;

import dev.weft.DeviceException;
import dev.weft.GroupItem;
import dev.weft.backend.Buffer;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.Dispatch;
import dev.weft.backend.KernelFacts.FaultSite;
import dev.weft.backend.LaunchReport;
import dev.weft.internal.fault.Fault;
import dev.weft.internal.fault.Faults;
import dev.weft.internal.fault.KernelFault;
import dev.weft.internal.fault.PrintLog;
import dev.weft.internal.fault.Spoilage.Reach;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A launch, copy, fill, replay or native work in flight: the memory that it keeps alive, and what it has reported. Instances are reused. The
 * device's lock guards the former, and this object's monitor the latter.
 */
public final class Command implements Dispatch, LaunchReport {
    private final Timeline timeline;
    private List<Access> accesses = List.of();
    private @Nullable List<TrackedBuffer> reused;
    private int acquired;
    private long submitter;
    private boolean accepted;
    private @Nullable Fault abandoned;
    private @Nullable CompletableFuture<Faults> outcome;

    private @Nullable BoundLaunch launch;
    private long[] words = {};
    private @Nullable Consumer<GroupItem> method;
    private BuiltGraph.@Nullable Run replay;

    private LaunchReport report = this;
    private volatile @Nullable KernelFault fault;
    private @Nullable PrintLog prints;

    /** What a command does to some elements. */
    public record Access(TrackedBuffer target, boolean reads, boolean writes, Reach reach) {}

    Command(Timeline timeline) {
        this.timeline = timeline;
    }

    /** A recorded launch as a driver is to see it. It is never in flight. */
    static Dispatch describing(Timeline timeline, Step.Launch step) {
        Command command = new Command(timeline);
        command.launches(step.launch(), step.words(), step.method());
        command.accesses = step.accesses();
        return command;
    }

    /** Orders this command after earlier work that conflicts with it, and keeps the buffers until it has ended. */
    void start(long ticket, List<Access> all) {
        submitter = Thread.currentThread().threadId();
        accepted = false;
        accesses = all;
        while (acquired < all.size()) {
            Access access = all.get(acquired++);
            if (access.target.takeReuse()) {
                reused = reused == null ? new ArrayList<>() : reused;
                reused.add(access.target);
            }
            access.target.acquire(timeline, ticket, access.writes);
        }
    }

    /** The words are only borrowed, until the driver has been called. */
    void launches(BoundLaunch bound, long[] given, @Nullable Consumer<GroupItem> call) {
        launch = bound;
        words = given;
        method = call;
    }

    void replays(BuiltGraph.Run run) {
        replay = run;
    }

    long submitter() {
        return submitter;
    }

    /** Notes that the driver has taken it. One that was refused neither spoils nor mends anything. */
    void accept() {
        accepted = true;
    }

    /** Notes that only a part may have been enqueued. That spoils its outputs, but the submitter knows, so no wait throws. */
    void abandon(Throwable cause) {
        abandoned = new Fault(
                submitter,
                () -> new DeviceException(
                        "The array was to be written by native work whose body threw " + cause, cause));
    }

    /** Once it has ended: its own fault, and those that had spoilt what it read. */
    public CompletableFuture<Faults> outcome() {
        outcome = new CompletableFuture<>();
        return outcome;
    }

    /** Takes the driver's failure, if the command did not end normally. Commands that conflict retire in order. */
    void retire(@Nullable Fault lost) {
        while (reused != null && !reused.isEmpty()) {
            reused.removeLast().mendAll();
        }
        Fault own = lost != null ? lost : abandoned;
        abandoned = null;
        KernelFault reported = fault;
        if (reported != null) {
            own = timeline.addFault(submitter, reported);
            fault = null;
        }
        boolean isSound = own == null && !meetsSpoilage();
        Faults causes = isSound ? Faults.NONE : causes(accesses, own);
        if (accepted && !isSound) {
            markOutputs(accesses, causes);
        }
        if (replay != null) {
            if (accepted) {
                replay.markOutputs(submitter, lost);
            }
            replay.retire();
            replay = null;
        }
        if (outcome != null) {
            outcome.complete(causes);
            outcome = null;
        }
        while (acquired > 0) {
            accesses.get(--acquired).target.release();
        }
        accesses = List.of();
        launch = null;
        method = null;
    }

    private boolean meetsSpoilage() {
        for (int index = 0; index < accesses.size(); index++) {
            if (accesses.get(index).target.isSpoilt()) {
                return true;
            }
        }
        return false;
    }

    /** What was computed from unspecified data is unspecified too. */
    static Faults causes(List<Access> accesses, @Nullable Fault own) {
        Faults causes = Faults.NONE;
        for (int index = 0; index < accesses.size(); index++) {
            Access access = accesses.get(index);
            causes = access.reads && access.target.isSpoilt()
                    ? causes.and(access.target.faultsIn(access.reach))
                    : causes;
        }
        return own == null ? causes : causes.with(own);
    }

    /** With no cause, an output that was also read was sound already. */
    static void markOutputs(List<Access> accesses, Faults causes) {
        for (int index = 0; index < accesses.size(); index++) {
            Access access = accesses.get(index);
            if (access.writes && causes.isEmpty()) {
                access.target.mend(access.reach);
            } else if (access.writes) {
                access.target.spoil(access.reach, causes);
            }
        }
    }

    public BoundLaunch launch() {
        return Objects.requireNonNull(launch);
    }

    @Override
    public CompiledKernel kernel() {
        return launch().kernel();
    }

    @Override
    public int rank() {
        return launch().rank();
    }

    @Override
    public long word(int index) {
        return words[index];
    }

    @Override
    public long size(int axis) {
        return launch().size().on(axis);
    }

    @Override
    public int groupSize(int axis) {
        return (int) launch().group().on(axis);
    }

    @Override
    public long groupCount(int axis) {
        return launch().groupCount().on(axis);
    }

    @Override
    public int subGroupSize() {
        return launch().subGroupSize();
    }

    @Override
    public Buffer buffer(int index) {
        return accesses.get(index).target.buffer();
    }

    @Override
    public int localLength(int index) {
        return launch().localLengths().get(index);
    }

    @Override
    public LaunchReport report() {
        return report;
    }

    @Override
    public Consumer<GroupItem> method() {
        return Objects.requireNonNull(method);
    }

    @Override
    public Dispatch detach() {
        Command copy = new Command(timeline);
        copy.launches(launch(), words.clone(), method);
        copy.accesses = accesses;
        copy.report = report;
        return copy;
    }

    @Override
    public synchronized void fault(FaultSite site, long item, long value, long limit, @Nullable Throwable cause) {
        if (fault == null) {
            fault = launch().fault(site, item, value, limit, cause);
        }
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
        fault(kernel().facts().faultSites().get(site), item, value, limit, null);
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
            prints = new PrintLog(kernel().facts());
        }
        return prints;
    }
}
