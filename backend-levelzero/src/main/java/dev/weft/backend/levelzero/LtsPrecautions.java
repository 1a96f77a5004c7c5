package dev.weft.backend.levelzero;

import dev.weft.DeviceInfo;
import dev.weft.UnsupportedKernelException;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.common.spirv.SpirvModule;
import dev.weft.internal.driver.Lts;
import java.time.Duration;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;

/** {@link dev.weft.DevicePolicy#LTS} for one open device: the registry of its queues, and what it is for. */
final class LtsPrecautions implements Precautions {
    static final long DRAIN_NANOS = Lts.PATIENCE.toNanos();
    private static final long FIRST_PAUSE_NANOS = Duration.ofMillis(100).toNanos();

    final DeviceInfo device;

    /** Held while a queue appends, so that holding it keeps drained queues empty. Fair, so that each side gets its turn. */
    final ReentrantLock submissions = new ReentrantLock(true);

    private final Set<LtsQueue> queues = ConcurrentHashMap.newKeySet();
    private final ReentrantLock freeing = new ReentrantLock();
    private final Queue<Runnable> pending = new ConcurrentLinkedQueue<>();

    /** Whether the last free gave up, in which case the next does not wait either. */
    private boolean stalled;

    LtsPrecautions(DeviceInfo device) {
        this.device = device;
    }

    @Override
    public DriverQueue guard(LevelZeroQueue queue) {
        LtsQueue guarded = new LtsQueue(queue, this);
        queues.add(guarded);
        return guarded;
    }

    void forget(LtsQueue queue) {
        queues.remove(queue);
    }

    @Override
    public void vet(String kernel, byte[] spirv) {
        LtsSpirv.require(kernel, spirv, device);
    }

    /**
     * Symptom: after a free with work in flight, the kernel driver bans the context and every later call fails.
     *
     * <p>Driver: Intel's LTS releases, which list the extension for a blocking free but do not block.
     *
     * <p>Remedy: drain every queue, and free while none can append, so nothing is in flight that could touch the
     * memory. If the queues do not drain in time, this free waits for a later one that finds them empty.
     *
     * <p>Cost: a free waits for all work on the device, and other threads' submissions pause meanwhile. The run time's
     * pool makes frees rare.
     */
    @Override
    public void free(Runnable free) {
        if (freeing.isHeldByCurrentThread()) {
            free.run();
            return;
        }
        pending.add(free);
        if (submissions.isHeldByCurrentThread()) {
            return; // A queue that is appending must not wait.
        }
        freeing.lock();
        try {
            boolean hopeless = stalled || queues.stream().anyMatch(LtsQueue::isLeaked);
            stalled = !pending.isEmpty() && !freePending(System.nanoTime() + (hopeless ? 0 : DRAIN_NANOS));
        } finally {
            freeing.unlock();
        }
    }

    /**
     * Work may be waiting for a host event, and the thread that will signal it may have to submit first. So
     * submissions pause only once the earlier work has ended, and then only for a while, longer each time.
     */
    private boolean freePending(long deadline) {
        for (long pause = FIRST_PAUSE_NANOS; drainAll(deadline); pause *= 2) {
            submissions.lock();
            try {
                long now = System.nanoTime();
                if (drainAll(now + Math.min(pause, deadline - now))) {
                    for (Runnable free = pending.poll(); free != null; free = pending.poll()) {
                        free.run();
                    }
                    return true;
                }
            } finally {
                submissions.unlock();
            }
        }
        return false;
    }

    private boolean drainAll(long deadline) {
        return queues.stream().allMatch(queue -> queue.drain(deadline));
    }

    /**
     * Keeps from an LTS driver the SPIR-V that it cannot take.
     *
     * <p>Symptom: a module fails to build with no useful log, or, with {@code SPV_KHR_bfloat16}, ends the process.
     *
     * <p>Driver: Intel's LTS releases, which take what the Khronos translator writes, but not what LLVM's own back end does.
     * Which construct they trip on is not known, so this goes by the module's generator.
     *
     * <p>Remedy: Weft's own modules keep to the translator's forms on every driver. Any other is refused here by name.
     *
     * <p>Cost: one more reading of each module, and a refusal of some that the driver might have taken.
     */
    private static final class LtsSpirv {
        /** That of LTS 2523. LTS 2350 takes 1.2 and says so, which is checked when a module is loaded. */
        private static final int MAX_MINOR_VERSION = 3;

        /** In Khronos's registry of generators. */
        private static final int LLVM_BACK_END = 43;

        private LtsSpirv() {}

        static void require(String kernel, byte[] spirv, DeviceInfo device) {
            SpirvModule module = SpirvModule.read(spirv);
            if (module.declaresExtension("SPV_KHR_bfloat16")) {
                throw refusal(kernel, device, "uses SPV_KHR_bfloat16");
            } else if (module.generator() == LLVM_BACK_END) {
                throw refusal(kernel, device, "was written by LLVM's own back end, and not by the Khronos translator");
            } else if (module.minorVersion() > MAX_MINOR_VERSION) {
                throw refusal(kernel, device, "is version 1." + module.minorVersion() + ", and not 1.3 or earlier");
            }
        }

        private static UnsupportedKernelException refusal(String kernel, DeviceInfo device, String flaw) {
            return new UnsupportedKernelException(
                    kernel + " cannot run on " + device + " under the LTS policy: its SPIR-V " + flaw + ".");
        }
    }
}
