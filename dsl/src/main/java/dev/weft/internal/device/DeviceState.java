package dev.weft.internal.device;

import dev.weft.backend.DriverDevice;
import dev.weft.internal.array.ApiAccess;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.fault.Fault.Call;
import dev.weft.internal.launch.Kernels;
import dev.weft.internal.memory.DeviceMemory;
import dev.weft.internal.queue.DeviceContext;
import dev.weft.internal.threads.Background;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An open device, and the order in which its parts are closed. */
final class DeviceState {
    final DeviceContext context;
    final DeviceMemory memory;
    final Kernels kernels;
    private final CompletableFuture<@Nullable Void> freed = new CompletableFuture<>();

    DeviceState(DeviceFacts facts, DriverDevice driver) {
        context = new DeviceContext(facts, driver, fault -> ApiAccess.get().exception(fault));
        memory = new DeviceMemory(context);
        kernels = new Kernels(context);
        OpenDevices.add(this);
    }

    /** Several threads may be doing so. All wait, and the first frees what it can and gets the faults. */
    void close() {
        boolean first = context.refuseWork();
        if (first) {
            freeAllButArenas();
        }
        freed.join();
        boolean isInUse = !memory.closePinnedArenas();
        try (var _ = context.locked()) {
            if (first) {
                context.throwFaults(Call.DEVICE_CLOSE);
            }
        } catch (RuntimeException fault) {
            if (isInUse) {
                fault.addSuppressed(arenaInUse());
            }
            throw fault;
        }
        if (isInUse) {
            throw arenaInUse();
        }
    }

    private void freeAllButArenas() {
        try {
            try (var _ = context.locked()) {
                context.drain();
            }
            Background.offCarrier(() -> {
                memory.close();
                kernels.close();
                context.letGoOfDriver();
                return this;
            });
        } finally {
            OpenDevices.remove(this);
            freed.complete(null);
        }
    }

    private IllegalStateException arenaInUse() {
        return new IllegalStateException("The device " + context.facts
                + " is closed, but I/O or a native call is still using a segment of its pinned memory."
                + " When that has ended, close the segment's arena or the device again to free it.");
    }

    void closeDropped() {
        if (context.isOpen()) {
            Closer.start(this::close);
        }
    }
}
