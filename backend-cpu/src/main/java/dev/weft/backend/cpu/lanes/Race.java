package dev.weft.backend.cpu.lanes;

import dev.weft.backend.Dispatch;
import dev.weft.spi.CpuLaunch;
import dev.weft.spi.CpuProgram;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Chooses between a kernel's lanes and its scalar code, by timing them in turn on small parts of real launches. Vectors
 * are a hundred times slower until the JIT has compiled them, and those trials are what warms them up. Some kernels, and
 * some machines, never gain by lanes; the trials then become rare.
 */
public final class Race {
    /** Of one trial. Long enough to time, and short enough to keep no launch waiting. */
    private static final long TRIAL_NANOSECONDS = 400_000;

    /** Lanes that are this much slower have not been compiled yet. */
    private static final double COLD = 8;

    /** A trial of compiled lanes has at least so many items, since they share the cost of a strip. */
    private static final int FAIR_ITEMS = 256;

    /** Once trials have lost so much, each is followed by a pause of twice its loss. Pauses grow with the square. */
    private static final double PATIENCE_NANOSECONDS = 400e6;

    /** Over a trial's loss. */
    private static final int LONGEST_PAUSE = 200;

    /** Of the latest trial in the score. No one trial can be out by more than a factor of e. */
    private static final double WEIGHT = 0.25;

    /** The score that lanes need. Where memory is the limit, a short trial makes them seem a little better than they are. */
    private static final double MARGIN = 0.12;

    /** Runs units of a launch, from one number up to another. */
    public interface Contender {
        void run(long start, long end);
    }

    private final Supplier<LaneProgram> maker;
    private final Queue<LaneProgram> idle = new ConcurrentLinkedQueue<>();
    private final boolean isFixed;
    private final LongSupplier clock;

    private volatile boolean lanesLead;
    private volatile long nextTrial;

    /** Whoever holds it owns the fields below. */
    private final ReentrantLock trial = new ReentrantLock();

    private long items = 1;
    private double score;
    private double totalLoss;

    /** In nanoseconds for an item, if lanes have had their half of the trial, and otherwise 0. */
    private double lanesPace;

    /** Lanes always win one that {@code isFixed}. */
    Race(Supplier<LaneProgram> maker, boolean isFixed, LongSupplier clock) {
        this.maker = maker;
        this.isFixed = isFixed;
        this.clock = clock;
        lanesLead = isFixed;
        nextTrial = clock.getAsLong();
    }

    /** For one thread, until it gives it back. */
    public CpuProgram borrow(CpuLaunch launch, Dispatch dispatch) {
        LaneProgram program = Objects.requireNonNullElseGet(idle.poll(), maker);
        program.bind(launch, dispatch);
        return program;
    }

    public void giveBack(CpuProgram borrowed) {
        LaneProgram program = (LaneProgram) borrowed;
        program.unbind();
        idle.add(program);
    }

    /** Runs each unit once, in order. */
    public void run(long start, long end, int itemsInUnit, Contender lanes, Contender scalar) {
        long next = start;
        if (!isFixed && clock.getAsLong() - nextTrial >= 0 && trial.tryLock()) {
            try {
                next = tryOut(start, end, itemsInUnit, lanes, scalar);
            } finally {
                trial.unlock();
            }
        }
        if (next < end) {
            (lanesLead ? lanes : scalar).run(next, end);
        }
    }

    /** Returns where it has stopped. If that is after one half, the next chunk has the other. */
    private long tryOut(long start, long end, int itemsInUnit, Contender lanes, Contender scalar) {
        long units = Math.ceilDiv(items, itemsInUnit);
        long next = start;
        if (lanesPace == 0) {
            next = Math.min(end, start + Math.min(units, Math.max(1, (end - start) / 2)));
            lanesPace = time(lanes, start, next) / ((next - start) * itemsInUnit);
        }
        if (next == end) {
            return end;
        }
        long last = Math.min(end, next + units);
        long tried = (last - next) * itemsInUnit;
        judge(lanesPace * tried, time(scalar, next, last), tried);
        lanesPace = 0;
        return last;
    }

    private double time(Contender contender, long start, long end) {
        long before = clock.getAsLong();
        contender.run(start, end);
        return Math.max(1, clock.getAsLong() - before);
    }

    private void judge(double lanes, double scalar, long tried) {
        double gain = Math.clamp(Math.log(scalar / lanes), -1, 1);
        score += WEIGHT * (gain - score);
        lanesLead = score > MARGIN;

        double longer = Math.max(lanes, scalar);
        long least = lanes > COLD * scalar ? 1 : FAIR_ITEMS;
        items = Math.max(
                least, longer < TRIAL_NANOSECONDS ? 2 * tried : longer > 2 * TRIAL_NANOSECONDS ? tried / 2 : tried);

        double loss = Math.abs(lanes - scalar);
        boolean isUpset = lanesLead != (gain > MARGIN);
        totalLoss += lanes > scalar ? loss : 0;
        double pause =
                lanesLead ? LONGEST_PAUSE : Math.min(LONGEST_PAUSE, 1 + Math.pow(totalLoss / PATIENCE_NANOSECONDS, 2));
        nextTrial = clock.getAsLong() + (isUpset ? 0 : (long) (loss * pause));
    }
}
