package dev.weft.internal.device;

import dev.weft.DeviceInfo;
import dev.weft.DevicePolicy;
import dev.weft.internal.driver.Lts;
import dev.weft.internal.threads.Background;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Closes a queue or a device. Work on an LTS driver may never end, so under that policy the close goes on in the
 * background, and the caller waits for it only so long. Nothing is freed early either way.
 */
final class Closer {
    private final AtomicBoolean gaveUp = new AtomicBoolean();

    void close(Object subject, DeviceInfo device, Runnable close) {
        if (!device.policies().contains(DevicePolicy.LTS)) {
            close.run();
        } else if (!gaveUp.get() && !endsInTime(close) && !gaveUp.getAndSet(true)) {
            Lts.warnOfLeak(subject);
        }
    }

    private static boolean endsInTime(Runnable close) {
        CompletableFuture<Boolean> outcome = new CompletableFuture<>();
        start(() -> {
            try {
                close.run();
                outcome.complete(true);
            } catch (RuntimeException | Error e) {
                if (!outcome.completeExceptionally(e)) {
                    throw e;
                }
            }
        });
        return Background.join(outcome.completeOnTimeout(false, Lts.PATIENCE.toNanos(), TimeUnit.NANOSECONDS));
    }

    /** For a task that waits for work, which may never end. A virtual thread does that without holding any other. */
    static void start(Runnable close) {
        Thread.ofVirtual().name("weft-closer").start(() -> OpenDevices.reportingFaults(close));
    }
}
