package dev.weft.internal.driver;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a virtual thread on its carrier, which is the thread that a driver knows, even if it blocks. A native frame on the
 * stack does that, so the task is called through one.
 */
public final class CarrierPin {
    private static final ScopedValue<CarrierPin> CURRENT = ScopedValue.newInstance();
    private static final MemorySegment ENTRY = link();

    private final Runnable task;
    private @Nullable Throwable failure;

    private CarrierPin(Runnable task) {
        this.task = task;
    }

    @SuppressWarnings("restricted")
    private static MemorySegment link() {
        try {
            MethodHandle run =
                    MethodHandles.lookup().findVirtual(Runnable.class, "run", MethodType.methodType(void.class));
            Runnable enter = () -> CURRENT.get().runTask();
            return Linker.nativeLinker().upcallStub(run.bindTo(enter), FunctionDescriptor.ofVoid(), Arena.global());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Runnable cannot be run", e);
        }
    }

    public static void run(Runnable task) {
        CarrierPin pin = new CarrierPin(task);
        ScopedValue.where(CURRENT, pin).run(() -> Downcall.call(ENTRY, 0, 0, 0));
        switch (pin.failure) {
            case null -> {}
            case RuntimeException unchecked -> throw unchecked;
            case Error error -> throw error;
            default -> throw new IllegalStateException(pin.failure);
        }
    }

    /** Anything that was thrown into the native frame would end the process. */
    private void runTask() {
        try {
            task.run();
        } catch (Throwable thrown) {
            failure = thrown;
        }
    }
}
