package dev.weft.backend.levelzero;

import static dev.weft.backend.levelzero.Ze.zeContextCreate;
import static dev.weft.backend.levelzero.Ze.zeContextDestroy;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.DeviceException;
import dev.weft.backend.common.DeviceLoss;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The context of one open device. Calls go through it, so that once the device is lost every later one says so. */
final class Context {
    private static final int MODE_ASYNCHRONOUS = 2;

    final PhysicalDevice device;
    final long handle;

    private final Loader loader;
    private final DeviceLoss loss;

    Context(PhysicalDevice device) {
        this.device = device;
        loss = new DeviceLoss(
                device.facts(), "Restart the process to use the GPU again: Intel's driver does not recover it.");
        loader = device.loader();
        try (Arena arena = Arena.ofConfined()) {
            handle = create(
                    zeContextCreate,
                    device.driver(),
                    Struct.CONTEXT_DESC.in(arena).address());
        }
    }

    void call(Ze function, long... arguments) {
        check(attempt(function, arguments), function);
    }

    /** The form for the launch path, which allocates nothing. Further arguments are zeros. */
    void call(Ze function, long a, long b, long c, long d) {
        requireUsable();
        check(loader.call(function, a, b, c, d, 0, 0, 0, 0), function);
    }

    /** Returns the result code, for {@link #check}. */
    int attempt(Ze function, long... arguments) {
        requireUsable();
        return loader.call(function, arguments);
    }

    void check(int result, Ze function) {
        if (Result.meansLoss(result)) {
            throw lose(Result.failure(result, function));
        }
        Result.check(result, function);
    }

    /** Calls a function whose last argument, which is left out here, receives a handle or pointer. */
    long create(Ze function, long... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment created = arena.allocate(JAVA_LONG);
            long[] all = Arrays.copyOf(arguments, arguments.length + 1);
            all[arguments.length] = created.address();
            call(function, all);
            return created.get(JAVA_LONG, 0);
        }
    }

    /** Creates an immediate list or a command queue, on one of the engines that run kernels. */
    long createOnEngine(Ze function, int engine) {
        try (Arena arena = Arena.ofConfined()) {
            Fields queue = Struct.COMMAND_QUEUE_DESC
                    .in(arena)
                    .set("ordinal", device.computeGroup())
                    .set("index", engine)
                    .set("mode", MODE_ASYNCHRONOUS);
            return create(function, handle, device.handle(), queue.address());
        }
    }

    /**
     * Waits for an event, a fence or a command queue, and returns false if the time ran out. A wait that fails leaves the work in an unknown
     * state, so the device is lost.
     */
    boolean await(Ze function, long subject, long nanos) {
        int result = attempt(function, subject, nanos);
        if (result != Result.SUCCESS.code && (result != Result.NOT_READY.code || nanos == Event.FOR_EVER)) {
            throw lose(Result.failure(result, function));
        }
        return result == Result.SUCCESS.code;
    }

    /** Gives something back, even to a lost device. It never throws, so that closing goes on to the rest. */
    void release(Ze function, long... arguments) {
        int result = loader.call(function, arguments);
        if (Result.meansLoss(result)) {
            loss.note(Result.failure(result, function));
        } else if (result != Result.SUCCESS.code && !isLost()) {
            System.getLogger("dev.weft")
                    .log(Level.WARNING, Result.failure(result, function).getMessage());
        }
    }

    /** Takes the device for lost, and returns what to throw. */
    DeviceException lose(DeviceException cause) {
        return loss.lose(cause);
    }

    boolean isLost() {
        return loss.isLost();
    }

    void requireUsable() {
        loss.requireUsable();
    }

    void close() {
        release(zeContextDestroy, handle);
    }
}
