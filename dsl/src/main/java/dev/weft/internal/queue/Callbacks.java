package dev.weft.internal.queue;

/**
 * Runs the user's code where Weft holds locks or is halfway through a command. A call back into any device could then
 * deadlock or break the order of work, so it is refused.
 */
public final class Callbacks {
    private static final ScopedValue<String> RUNNING = ScopedValue.newInstance();

    private Callbacks() {}

    public static void run(String name, Runnable callback) {
        ScopedValue.where(RUNNING, name).run(callback);
    }

    /** Taking a device's lock calls this. So must a call that changes something, or waits, before it takes one. */
    public static void refuseReentry() {
        if (RUNNING.isBound()) {
            throw new IllegalStateException("Cannot use Weft's devices, queues or arrays in " + RUNNING.get()
                    + ", which runs under Weft's locks. Do that before or after.");
        }
    }
}
