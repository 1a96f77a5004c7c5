package dev.weft.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.lwjgl.opencl.CL10.CL_CONTEXT_PLATFORM;
import static org.lwjgl.opencl.CL10.clReleaseContext;
import static org.lwjgl.opencl.CL10.clRetainContext;
import static org.lwjgl.opencl.CL10.nclCreateContext;
import static org.lwjgl.opencl.CL21.nclGetKernelSubGroupInfo;
import static org.lwjgl.opencl.KHRSubgroups.nclGetKernelSubGroupInfoKHR;

import dev.weft.backend.common.system.SignalHandlers;
import dev.weft.internal.driver.DeviceFacts;
import java.lang.foreign.Arena;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A device as the driver lists it. It keeps one context for all who open it, because creating one is slow, and is when
 * some drivers take the signal handlers.
 *
 * @param identity what a cached binary must have been built for
 * @param context 0 until there is one
 */
record PhysicalDevice(
        long platform,
        long handle,
        DeviceFacts facts,
        Quirks quirks,
        String identity,
        boolean hasCoreSubGroupQuery,
        AtomicLong context) {
    /** The same device, treated as another driver's would be. */
    PhysicalDevice with(Quirks other) {
        return new PhysicalDevice(platform, handle, facts, other, identity, hasCoreSubGroupQuery, new AtomicLong());
    }

    /** Takes the address of a group's size, or 0 for a query that needs none. */
    Query subGroupInfo(long kernel, long group) {
        long bytes = group == 0 ? 0 : Long.BYTES;
        return (name, size, value, returned) -> hasCoreSubGroupQuery
                ? nclGetKernelSubGroupInfo(kernel, handle, name, bytes, group, size, value, returned)
                : nclGetKernelSubGroupInfoKHR(kernel, handle, name, bytes, group, size, value, returned);
    }

    synchronized boolean hasContext() {
        return context.get() != 0;
    }

    /** Takes over a context that was made before this was. */
    synchronized void adopt(long made) {
        context.set(made);
    }

    /** The caller must release it. */
    synchronized long retainContext() {
        if (!hasContext()) {
            if (quirks.installsCrashHandlers()) {
                SignalHandlers.declineCrashHandlers();
            }
            context.set(SignalHandlers.keptThroughStart(this::createContext));
        }
        Status.check(clRetainContext(context.get()), "clRetainContext");
        return context.get();
    }

    /** A context in which work has failed may fail for ever, so whoever opens the device next gets a new one. */
    synchronized void distrust(long failed) {
        if (context.compareAndSet(failed, 0)) {
            clReleaseContext(failed);
        }
    }

    private long createContext() {
        try (Arena arena = Arena.ofConfined()) {
            long properties = arena.allocateFrom(JAVA_LONG, CL_CONTEXT_PLATFORM, platform, 0)
                    .address();
            long devices = arena.allocateFrom(JAVA_LONG, handle).address();
            return Status.create("clCreateContext", status -> nclCreateContext(properties, 1, devices, 0, 0, status));
        }
    }
}
