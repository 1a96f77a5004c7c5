package dev.weft.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.lwjgl.opencl.CL10.*;

import dev.weft.Device;
import dev.weft.DeviceInfo;
import dev.weft.IntArray;
import dev.weft.Range;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.Configuration;

/** The time from the start of {@code main} to a first result, each in a new JVM. A first round fills the caches. */
final class StartUp {
    private StartUp() {}

    static Duel onCpu(int rounds) {
        return Duel.of(1, rounds, () -> inNewJvm(WithWeft.class, "cpu"), () -> Double.NaN);
    }

    /**
     * LWJGL is told the loader that Weft took. Its default, {@code libOpenCL.so}, may be another one, which finds other
     * drivers: only some read {@code OCL_ICD_FILENAMES}.
     */
    static Duel onOpenCl(DeviceInfo device, int rounds) {
        String loader = "-Dorg.lwjgl.opencl.libname=" + Configuration.OPENCL_LIBRARY_NAME.get();
        return Duel.of(
                1,
                rounds,
                () -> inNewJvm(WithWeft.class, device.id()),
                () -> inNewJvm(WithLwjgl.class, device.name(), loader));
    }

    /** Both sides are Weft. */
    static Duel beside(DeviceInfo device, DeviceInfo rival, int rounds) {
        return Duel.of(
                1, rounds, () -> inNewJvm(WithWeft.class, device.id()), () -> inNewJvm(WithWeft.class, rival.id()));
    }

    private static double inNewJvm(Class<?> program, String device, String... options) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(options));
        command.addAll(List.of(program.getName(), device));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        // Setting any variable also gives the child those that this JVM started with, whatever drivers have done since.
        builder.environment().put("CL_DISABLE_STACK_TRACE", "1");
        try {
            Process process = builder.start();
            List<String> lines = new String(process.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .toList();
            Duel.requireRight(
                    process.onExit().join().exitValue() == 0 && lines.contains("[11, 22, 33]"), program.getName());
            return Long.parseLong(lines.getLast()) * 1e-9;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void report(int[] result, long start) {
        long nanos = System.nanoTime() - start;
        System.out.println(Arrays.toString(result));
        System.out.println(nanos);
    }

    /** Takes the device's id. */
    static final class WithWeft {
        private WithWeft() {}

        public static void main(String[] args) {
            long start = System.nanoTime();
            try (Device device = Device.open(args[0])) {
                IntArray a = IntArray.of(device, new int[] {1, 2, 3});
                IntArray b = IntArray.of(device, new int[] {10, 20, 30});
                IntArray sum = IntArray.allocate(device, 3);
                LaunchCostKernels.add(device, Range.of(3), a, b, sum);
                report(sum.toArray(), start);
            }
        }
    }

    /** Takes the device's name. It is written plainly, since the first lambda or stream would cost milliseconds. */
    static final class WithLwjgl {
        private static final int MOST_HANDLES = 16;

        private WithLwjgl() {}

        public static void main(String[] args) {
            long start = System.nanoTime();
            long device = find(args[0]);
            int[] status = {0};
            long context = clCreateContext(null, PointerBuffer.allocateDirect(1).put(0, device), null, 0, status);
            long queue = clCreateCommandQueue(context, device, 0, status);
            long program = clCreateProgramWithSource(context, LaunchCost.SOURCE, null);
            clBuildProgram(program, device, "", null, 0);
            long kernel = clCreateKernel(program, "add", status);
            long sum = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, new int[3], status);
            clSetKernelArg1p(kernel, 0, clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, new int[] {1, 2, 3}, status));
            clSetKernelArg1p(kernel, 1, clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, new int[] {10, 20, 30}, status));
            clSetKernelArg1p(kernel, 2, sum);
            clEnqueueNDRangeKernel(
                    queue, kernel, 1, null, PointerBuffer.allocateDirect(1).put(0, 3), null, null, null);
            int[] result = new int[3];
            clEnqueueReadBuffer(queue, sum, true, 0, result, null, null);
            report(result, start);
        }

        private static long find(String name) {
            PointerBuffer platforms = PointerBuffer.allocateDirect(MOST_HANDLES);
            PointerBuffer devices = PointerBuffer.allocateDirect(MOST_HANDLES);
            int[] platformCount = {0};
            int status = clGetPlatformIDs(platforms, platformCount);
            List<String> names = new ArrayList<>();
            for (int platform = 0; platform < platformCount[0]; platform++) {
                int[] deviceCount = {0};
                clGetDeviceIDs(platforms.get(platform), CL_DEVICE_TYPE_ALL, devices, deviceCount);
                for (int device = 0; device < deviceCount[0]; device++) {
                    ByteBuffer text = ByteBuffer.allocateDirect(1024);
                    clGetDeviceInfo(devices.get(device), CL_DEVICE_NAME, text, null);
                    String padded = UTF_8.decode(text).toString();
                    names.add(padded.substring(0, padded.indexOf(0)).trim());
                    if (names.getLast().equals(name)) {
                        return devices.get(device);
                    }
                }
            }
            throw new IllegalArgumentException("There is no OpenCL device named " + name + " among " + names
                    + ". The loader gave " + platformCount[0] + " platforms, with status " + status);
        }
    }
}
