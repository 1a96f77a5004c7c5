package dev.weft.internal.device;

import dev.weft.DeviceException;
import dev.weft.KernelException;
import dev.weft.internal.fault.Fault.Call;
import dev.weft.internal.profile.Profiler;
import dev.weft.internal.queue.DeviceContext;
import dev.weft.internal.queue.Fence;
import dev.weft.internal.queue.HostWait;
import dev.weft.internal.threads.ThreadPool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The devices that are open, and what becomes of their work when the JVM exits. */
final class OpenDevices {
    /** Long enough for ordinary work to end, so that no driver is torn down under it; bounded, so that exit never hangs. */
    private static final Duration EXIT_GRACE = Duration.ofSeconds(5);

    private static final int EXIT_THREADS = 32;

    private static final Set<DeviceState> DEVICES = ConcurrentHashMap.newKeySet();

    /** Asked now, since by the exit Weft's class loader may have been closed. */
    private static final boolean PRINTS_PROFILE = Profiler.reportsAtExit();

    static {
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(OpenDevices::exit, "weft-exit"));
        } catch (IllegalStateException exiting) {
            // A device first opened by another shutdown hook is that hook's to close.
        }
    }

    private OpenDevices() {}

    static void add(DeviceState device) {
        DEVICES.add(device);
    }

    static void remove(DeviceState device) {
        DEVICES.remove(device);
    }

    private static void exit() {
        finishWork(List.copyOf(DEVICES), EXIT_GRACE);
        if (PRINTS_PROFILE) {
            Profiler.report();
        }
    }

    /**
     * The devices stay open, since other shutdown hooks may be using them. Each gets a thread, because a driver that is
     * stuck may be so inside any call, and with the device's lock.
     */
    static void finishWork(List<DeviceState> devices, Duration grace) {
        CompletableFuture<?> deadline =
                new CompletableFuture<Boolean>().completeOnTimeout(false, grace.toMillis(), TimeUnit.MILLISECONDS);
        ThreadPool threads = new ThreadPool("weft-exit", EXIT_THREADS);
        List<CompletableFuture<Void>> ends = new ArrayList<>();
        for (DeviceState device : devices) {
            ends.add(CompletableFuture.runAsync(() -> reportingFaults(() -> finishWork(device.context)), threads));
        }
        for (int index = 0; index < devices.size(); index++) {
            CompletableFuture.anyOf(ends.get(index), deadline).join();
            if (!ends.get(index).isDone()) {
                giveUp(devices.get(index).context);
            }
        }
    }

    private static void finishWork(DeviceContext device) {
        device.holds.forEach(HostWait::release);
        try (var _ = device.locked()) {
            List<Fence> ends = device.ends();
            ends.forEach(Fence::watch); // So that a queue that never ends hides no other's faults.
            ends.forEach(Fence::await);
            device.throwFaults(Call.DEVICE_CLOSE);
        }
    }

    private static void giveUp(DeviceContext device) {
        device.abandon();
        if (device.lock.tryLock()) {
            try {
                reportingFaults(() -> device.throwFaults(Call.DEVICE_CLOSE));
            } finally {
                device.lock.unlock();
            }
        }
    }

    /** For faults that there is nobody left to throw to. Loggers may have shut down by now. */
    static void reportingFaults(Runnable action) {
        try {
            action.run();
        } catch (KernelException | DeviceException fault) {
            System.err.println("A Weft device was never closed, and had a fault: " + fault.getMessage());
        }
    }
}
