package dev.weft.test.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.lwjgl.opencl.CL10.CL_INVALID_VALUE;
import static org.lwjgl.opencl.CL10.CL_KERNEL_WORK_GROUP_SIZE;
import static org.lwjgl.system.MemoryUtil.memByteBuffer;
import static org.lwjgl.system.MemoryUtil.memGetLong;
import static org.lwjgl.system.MemoryUtil.memPutInt;
import static org.lwjgl.system.MemoryUtil.memPutLong;
import static org.lwjgl.system.MemoryUtil.memUTF8;

import dev.weft.test.levelzero.Needed;
import dev.weft.test.runtime.FreshJvm;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.lwjgl.opencl.CL;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.FunctionProviderLocal;
import org.lwjgl.system.MemoryUtil;

/**
 * Stands in for the OpenCL loader, with a platform for each {@link Gpu}. They answer queries and record builds, and accept
 * all else without doing it. Each needs a process that has listed no devices.
 */
@SuppressWarnings("restricted")
final class ScriptedDrivers implements FunctionProviderLocal {
    /** Arguments travel as 64-bit integers, and a function may look at more than it was passed. */
    private static final int ARGUMENTS = 10;

    private final Map<String, Long> functions = new HashMap<>();
    private final long succeed = upcall(_ -> 0);
    private final long create = upcall(_ -> 1);
    private final List<Build> builds = new ArrayList<>();
    private String source = "";

    record Build(String source, String options) {}

    /** Runs a program that calls {@link #install}. */
    static String run(Class<?> program, Map<String, String> variables) throws IOException, InterruptedException {
        Needed.driver("amd", hasLoader(), "Weft looks for no driver without libOpenCL.so.1");
        Map<String, String> all = new HashMap<>(variables);
        all.put("WEFT_CACHE", "off");
        return FreshJvm.run(program, all);
    }

    private static boolean hasLoader() {
        try (Arena arena = Arena.ofConfined()) {
            return SymbolLookup.libraryLookup("libOpenCL.so.1", arena)
                    .find("clGetPlatformIDs")
                    .isPresent();
        } catch (IllegalArgumentException absent) {
            return false;
        }
    }

    static ScriptedDrivers install() {
        Configuration.MEMORY_BACKEND.set("ffm");
        Configuration.OPENCL_EXPLICIT_INIT.set(true);
        ScriptedDrivers drivers = new ScriptedDrivers();
        CL.create(drivers);
        return drivers;
    }

    /** The handle of a platform, and of its device, is one more than its ordinal. */
    @SuppressWarnings("EnumOrdinal")
    private ScriptedDrivers() {
        define("clGetPlatformIDs", call -> list(1, Gpu.values().length, call[1], call[2]));
        define("clGetDeviceIDs", call -> list(call[0], 1, call[3], call[4]));
        ToLongFunction<long[]> query =
                call -> answer(Gpu.values()[(int) call[0] - 1].answers.get((int) call[1]), call[3], call[4]);
        define("clGetPlatformInfo", query);
        define("clGetDeviceInfo", query);
        define(
                "clGetKernelWorkGroupInfo",
                call -> answer(Gpu.numbers((int) call[2] == CL_KERNEL_WORK_GROUP_SIZE ? 256 : 0), call[4], call[5]));
        define("clGetKernelSubGroupInfo", call -> answer(Gpu.numbers(64), call[6], call[7]));
        define(
                "clEnqueueMapBuffer",
                call -> Arena.global().allocate(call[5], 16).address());
        define("clCreateProgramWithSource", call -> {
            source = memUTF8(memGetLong(call[2]), (int) memGetLong(call[3]));
            return 1;
        });
        define("clBuildProgram", call -> {
            builds.add(new Build(source, memUTF8(call[3])));
            return 0;
        });
        for (String function : List.of("clEnqueueMarkerWithWaitList", "clEnqueueReadBuffer")) {
            int event = function.contains("Marker") ? 3 : 8;
            define(function, call -> answer(Gpu.numbers(1), call[event], 0));
        }
    }

    /** The builds since the last call. */
    List<Build> takeBuilds() {
        List<Build> taken = List.copyOf(builds);
        builds.clear();
        return taken;
    }

    private static long list(long first, int count, long handles, long counted) {
        for (int index = 0; handles != 0 && index < count; index++) {
            memPutLong(handles + (long) index * Long.BYTES, first + index);
        }
        if (counted != 0) {
            memPutInt(counted, count);
        }
        return 0;
    }

    private static long answer(byte[] value, long target, long size) {
        if (value == null) {
            return CL_INVALID_VALUE;
        }
        if (target != 0) {
            memByteBuffer(target, value.length).put(value);
        }
        if (size != 0) {
            memPutLong(size, value.length);
        }
        return 0;
    }

    private void define(String function, ToLongFunction<long[]> body) {
        functions.put(function, upcall(body));
    }

    private static long upcall(ToLongFunction<long[]> body) {
        try {
            MethodHandle handle = MethodHandles.publicLookup()
                    .findVirtual(ToLongFunction.class, "applyAsLong", MethodType.methodType(long.class, Object.class))
                    .bindTo(body)
                    .asCollector(long[].class, ARGUMENTS);
            FunctionDescriptor type = FunctionDescriptor.of(
                    JAVA_LONG, Collections.nCopies(ARGUMENTS, JAVA_LONG).toArray(MemoryLayout[]::new));
            return Linker.nativeLinker()
                    .upcallStub(handle, type, Arena.global())
                    .address();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public long getFunctionAddress(long platform, ByteBuffer name) {
        return getFunctionAddress(name);
    }

    @Override
    public long getFunctionAddress(ByteBuffer name) {
        String function = MemoryUtil.memASCII(MemoryUtil.memAddress(name));
        return functions.getOrDefault(function, function.startsWith("clCreate") ? create : succeed);
    }
}
