package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CUDA_ERROR_ASSERT;
import static dev.weft.backend.cuda.Constants.CUDA_ERROR_CONTEXT_IS_DESTROYED;
import static dev.weft.backend.cuda.Constants.CUDA_ERROR_ECC_UNCORRECTABLE;
import static dev.weft.backend.cuda.Constants.CUDA_ERROR_HARDWARE_STACK_ERROR;
import static dev.weft.backend.cuda.Constants.CUDA_ERROR_ILLEGAL_ADDRESS;
import static dev.weft.backend.cuda.Constants.CUDA_ERROR_ILLEGAL_INSTRUCTION;
import static dev.weft.backend.cuda.Constants.CUDA_ERROR_INVALID_ADDRESS_SPACE;
import static dev.weft.backend.cuda.Constants.CUDA_ERROR_INVALID_PC;
import static dev.weft.backend.cuda.Constants.CUDA_ERROR_LAUNCH_FAILED;
import static dev.weft.backend.cuda.Constants.CUDA_ERROR_LAUNCH_TIMEOUT;
import static dev.weft.backend.cuda.Constants.CUDA_ERROR_MISALIGNED_ADDRESS;
import static dev.weft.backend.cuda.Constants.CUDA_SUCCESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.DeviceException;
import dev.weft.backend.common.DeviceLoss;
import dev.weft.internal.driver.CarrierPin;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/**
 * A GPU's primary context, which the other CUDA libraries in the process use too. Calls go through it, so that it is
 * current for them, and so that once it is lost every later one says so.
 */
final class Context {
    /** The errors that the driver then gives for every call. */
    private static final Set<Integer> STICKY = Set.of(
            CUDA_ERROR_ECC_UNCORRECTABLE,
            CUDA_ERROR_ILLEGAL_ADDRESS,
            CUDA_ERROR_LAUNCH_TIMEOUT,
            CUDA_ERROR_CONTEXT_IS_DESTROYED,
            CUDA_ERROR_ASSERT,
            CUDA_ERROR_HARDWARE_STACK_ERROR,
            CUDA_ERROR_ILLEGAL_INSTRUCTION,
            CUDA_ERROR_MISALIGNED_ADDRESS,
            CUDA_ERROR_INVALID_ADDRESS_SPACE,
            CUDA_ERROR_INVALID_PC,
            CUDA_ERROR_LAUNCH_FAILED);

    final PhysicalDevice device;
    final long handle;

    private final Driver driver;
    private final DeviceLoss loss;

    /** Where {@link #submit} is told which context is current. */
    private final MemorySegment current = Arena.ofAuto().allocate(JAVA_LONG);

    Context(PhysicalDevice device) {
        this.device = device;
        loss = new DeviceLoss(
                device.facts(),
                "A bad index does this in code that has no checks. Restart the process to use the GPU again.");
        driver = device.driver();
        handle = driver.ask(Cu.cuDevicePrimaryCtxRetain, device.handle());
    }

    void call(Cu function, long... arguments) {
        requireUsable();
        check(attempt(function, arguments), function);
    }

    /** As {@link Driver#ask}. */
    long create(Cu function, long... arguments) {
        return Driver.receive(all -> call(function, all), arguments);
    }

    /** Returns the status, for {@link #check}. The thread's own context is left as it was. */
    int attempt(Cu function, long... arguments) {
        int status = push();
        return status == CUDA_SUCCESS ? popAfter(driver.call(function, arguments)) : status;
    }

    /** The same, allocating nothing. */
    int attempt(Cu function, long a, long b, long c, long d) {
        int status = push();
        return status == CUDA_SUCCESS ? popAfter(driver.call(function, a, b, c, d)) : status;
    }

    private int push() {
        return driver.call(Cu.cuCtxPushCurrent_v2, handle, 0, 0, 0);
    }

    private int popAfter(int status) {
        driver.call(Cu.cuCtxPopCurrent_v2, 0, 0, 0, 0);
        return status;
    }

    /** Runs another library's code. If the driver refuses the context, that code runs all the same, and is told so itself. */
    void whileCurrent(Runnable code) {
        if (Thread.currentThread().isVirtual()) {
            CarrierPin.run(() -> pushedFor(code));
        } else {
            pushedFor(code);
        }
    }

    private void pushedFor(Runnable code) {
        int status = push();
        try {
            code.run();
        } finally {
            if (status == CUDA_SUCCESS) {
                popAfter(status);
            }
        }
    }

    /**
     * The form for the launch path, which allocates nothing. As with CUDA's own run time, a thread that has no context
     * keeps this one. Not thread-safe.
     */
    void submit(Cu function, long a, long b, long c, long d) {
        requireUsable();
        driver.call(Cu.cuCtxGetCurrent, current.address(), 0, 0, 0);
        long other = current.get(JAVA_LONG, 0);
        if (other == 0) {
            check(driver.call(Cu.cuCtxSetCurrent, handle, 0, 0, 0), Cu.cuCtxSetCurrent);
        }
        check(
                other == 0 || other == handle ? driver.call(function, a, b, c, d) : attempt(function, a, b, c, d),
                function);
    }

    void check(int status, Cu function) {
        if (status != CUDA_SUCCESS) {
            DeviceException failure = driver.failure(status, function);
            throw STICKY.contains(status) ? lose(failure) : failure;
        }
    }

    /** Gives something back, even to a lost context. It never throws, so that closing goes on to the rest. */
    void release(Cu function, long subject) {
        int status = attempt(function, subject);
        if (STICKY.contains(status)) {
            loss.note(driver.failure(status, function));
        } else if (status != CUDA_SUCCESS && !loss.isLost()) {
            System.getLogger("dev.weft")
                    .log(Level.WARNING, driver.failure(status, function).getMessage());
        }
    }

    /** Takes the context for lost, and returns what to throw. */
    DeviceException lose(DeviceException cause) {
        return loss.lose(cause);
    }

    void requireUsable() {
        loss.requireUsable();
    }

    void close() {
        driver.call(Cu.cuDevicePrimaryCtxRelease_v2, device.handle());
    }
}
