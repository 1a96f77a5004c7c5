package dev.weft.test.runtime;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Map.entry;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.lwjgl.opencl.CL;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.FunctionProviderLocal;
import org.lwjgl.system.MemoryUtil;

/**
 * Stands between LWJGL and Linux's OpenCL loader, to count the driver's handles and to make calls fail. It must be
 * installed before anything lists devices.
 */
@SuppressWarnings("restricted")
public final class OpenClSpy implements FunctionProviderLocal {
    /** The calls that are watched, and how many arguments each has. All of those travel as 64-bit integers. */
    private static final Map<String, Integer> ARITIES = Map.ofEntries(
            entry("clGetPlatformIDs", 3),
            entry("clGetDeviceIDs", 5),
            entry("clCreateContext", 6),
            entry("clCreateCommandQueue", 4),
            entry("clCreateBuffer", 5),
            entry("clSVMAlloc", 4),
            entry("clSVMFree", 2),
            entry("clCreateProgramWithSource", 5),
            entry("clCreateProgramWithBinary", 7),
            entry("clCreateProgramWithIL", 4),
            entry("clCreateKernel", 3),
            entry("clCreateUserEvent", 2),
            entry("clEnqueueNDRangeKernel", 9),
            entry("clEnqueueReadBuffer", 9),
            entry("clEnqueueWriteBuffer", 9),
            entry("clEnqueueCopyBuffer", 9),
            entry("clEnqueueFillBuffer", 9),
            entry("clEnqueueMarkerWithWaitList", 4),
            entry("clEnqueueBarrierWithWaitList", 4),
            entry("clRetainContext", 1),
            entry("clReleaseContext", 1),
            entry("clReleaseCommandQueue", 1),
            entry("clReleaseMemObject", 1),
            entry("clReleaseProgram", 1),
            entry("clReleaseKernel", 1),
            entry("clReleaseEvent", 1));

    private final SymbolLookup loader = SymbolLookup.libraryLookup("libOpenCL.so.1", Arena.global());
    private final Map<String, Call> originals = new HashMap<>();
    private final Map<String, Call> replacements = new ConcurrentHashMap<>();
    private final Map<String, Integer> calls = new ConcurrentHashMap<>();
    private final AtomicLong handles = new AtomicLong();

    public interface Call {
        long with(long[] arguments);
    }

    private OpenClSpy() {}

    public static OpenClSpy install() {
        Configuration.MEMORY_BACKEND.set("ffm");
        Configuration.OPENCL_EXPLICIT_INIT.set(true);
        OpenClSpy spy = new OpenClSpy();
        CL.create(spy);
        return spy;
    }

    /** The references to contexts, queues, memory, programs, kernels and events that have not been released. */
    public long handles() {
        return handles.get();
    }

    int calls(String function) {
        return calls.getOrDefault(function, 0);
    }

    Call original(String function) {
        return originals.get(function);
    }

    void replace(String function, Call replacement) {
        replacements.put(function, replacement);
    }

    @Override
    public long getFunctionAddress(long platform, ByteBuffer name) {
        return getFunctionAddress(name);
    }

    @Override
    public long getFunctionAddress(ByteBuffer name) {
        String function = MemoryUtil.memASCII(MemoryUtil.memAddress(name));
        return loader.find(function)
                .map(address -> ARITIES.containsKey(function) ? watch(function, address) : address)
                .map(MemorySegment::address)
                .orElse(0L);
    }

    private MemorySegment watch(String function, MemorySegment address) {
        int arity = ARITIES.get(function);
        FunctionDescriptor type = FunctionDescriptor.of(
                JAVA_LONG, Collections.nCopies(arity, JAVA_LONG).toArray(MemoryLayout[]::new));
        MethodHandle original =
                Linker.nativeLinker().downcallHandle(address, type).asSpreader(long[].class, arity);
        originals.put(function, MethodHandleProxies.asInterfaceInstance(Call.class, original));
        try {
            MethodHandle pass = MethodHandles.lookup()
                    .bind(this, "pass", MethodType.methodType(long.class, String.class, long[].class))
                    .bindTo(function);
            return Linker.nativeLinker().upcallStub(pass.asCollector(long[].class, arity), type, Arena.global());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    long pass(String function, long[] arguments) {
        calls.merge(function, 1, Integer::sum);
        long result = replacements.getOrDefault(function, original(function)).with(arguments);
        boolean creates = function.startsWith("clCreate") || function.equals("clSVMAlloc");
        boolean succeeded = creates ? result != 0 : (int) result == 0;
        boolean givesEvent = function.startsWith("clEnqueue") && arguments[arguments.length - 1] != 0;
        if (function.equals("clSVMFree") || (succeeded && function.startsWith("clRelease"))) {
            handles.decrementAndGet();
        } else if (succeeded && (givesEvent || creates || function.startsWith("clRetain"))) {
            handles.incrementAndGet();
        }
        return result;
    }
}
