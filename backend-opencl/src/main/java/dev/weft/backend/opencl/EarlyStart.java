package dev.weft.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.lwjgl.opencl.CL10.CL_CONTEXT_PLATFORM;
import static org.lwjgl.opencl.CL10.CL_DEVICE_TYPE;
import static org.lwjgl.opencl.CL10.CL_DEVICE_TYPE_ALL;
import static org.lwjgl.opencl.CL10.CL_DEVICE_TYPE_DEFAULT;
import static org.lwjgl.opencl.CL10.CL_SUCCESS;

import dev.weft.internal.driver.Downcall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The two slow steps of a driver's start, loading and creating a context, taken by direct calls while LWJGL loads. Each
 * takes a tenth of a second on NVIDIA. Failures are passed over, since the usual calls will meet and report them.
 */
final class EarlyStart {
    private static final int MOST_HANDLES = 64;

    private final SymbolLookup loader;
    private final MemorySegment words;
    private final MemorySegment count;
    private long device;
    private @Nullable CompletableFuture<Long> context;

    EarlyStart(SymbolLookup loader, Arena arena) {
        this.loader = loader;
        words = arena.allocate(JAVA_LONG, MOST_HANDLES);
        count = arena.allocate(JAVA_INT);
    }

    /** Returns the platforms. */
    long[] loadDrivers() {
        return handles(call("clGetPlatformIDs", MOST_HANDLES, words.address(), count.address(), 0, 0));
    }

    /** Starts on the context of the device that has this id if all are usable, unless it has other types than these. */
    void startContext(long[] platforms, String id, long types) {
        int index = 0;
        for (long platform : platforms) {
            for (long handle : handles(call(
                    "clGetDeviceIDs", platform, CL_DEVICE_TYPE_ALL, MOST_HANDLES, words.address(), count.address()))) {
                if (Discovery.id(index++).equals(id) && isOnlyOf(types, handle)) {
                    device = handle;
                    context = CompletableFuture.supplyAsync(
                            () -> createContext(platform, handle),
                            Thread.ofPlatform().name("weft-loader").daemon()::start);
                }
            }
        }
    }

    private boolean isOnlyOf(long types, long handle) {
        return call("clGetDeviceInfo", handle, CL_DEVICE_TYPE, Long.BYTES, words.address(), 0) == CL_SUCCESS
                && (words.get(JAVA_LONG, 0) & ~(types | CL_DEVICE_TYPE_DEFAULT)) == 0;
    }

    /** Returns 0 if the driver refuses. */
    private long createContext(long platform, long handle) {
        try (Arena arena = Arena.ofConfined()) {
            long properties = arena.allocateFrom(JAVA_LONG, CL_CONTEXT_PLATFORM, platform, 0)
                    .address();
            long devices = arena.allocateFrom(JAVA_LONG, handle).address();
            return Downcall.call(loader.findOrThrow("clCreateContext"), properties, 1, devices, 0, 0, 0);
        }
    }

    /** Gives the context to its device if that turned out to have the id, or else releases it. LWJGL may have failed. */
    void handOver(List<PhysicalDevice> devices, @Nullable String id) {
        long made = context == null ? 0 : context.join();
        if (made == 0) {
            return;
        }
        for (PhysicalDevice listed : devices) {
            if (listed.handle() == device && listed.facts().id().equals(id)) {
                listed.adopt(made);
                return;
            }
        }
        call("clReleaseContext", made, 0, 0, 0, 0);
    }

    private long[] handles(int status) {
        int found = status == CL_SUCCESS ? Math.clamp(count.get(JAVA_INT, 0), 0, MOST_HANDLES) : 0;
        return Arrays.copyOf(words.toArray(JAVA_LONG), found);
    }

    private int call(String function, long a, long b, long c, long d, long e) {
        return (int) Downcall.call(loader.findOrThrow(function), a, b, c, d, e, 0);
    }
}
