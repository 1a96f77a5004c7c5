package dev.weft.benchmarks;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.weft.DeviceInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * CUDA in this JVM, on the thread that opened it. Memory comes from the driver, and code from a library or module that
 * {@code nvcc} builds; both use the first device's primary context and its default stream.
 *
 * <p>A device array is a segment that has the right address and size, but that Java must not read.
 */
public final class Cuda {
    private static final int MOST_NAME_BYTES = 256;
    private static final int LAUNCH_CONFIG_BYTES = 56;
    private static final int UPLOAD_BYTES = 1 << 23;

    private final NativeLibrary driver = new NativeLibrary("libcuda.so.1");
    private final Runnable synchronize = driver.function("cuCtxSynchronize");
    private final List<MemorySegment> arrays = new ArrayList<>();

    public Cuda(DeviceInfo weftDevice) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(MOST_NAME_BYTES, Long.BYTES);
            driver.call("cuInit", 0);
            driver.call("cuDeviceGet", result, 0);
            int device = result.get(JAVA_INT, 0);
            driver.call("cuDeviceGetName", result, MOST_NAME_BYTES, device);
            if (!result.getString(0).equals(weftDevice.name())) {
                throw new IllegalArgumentException("Weft is on " + weftDevice.name() + ", but CUDA on "
                        + result.getString(0) + ": set CUDA_VISIBLE_DEVICES or WEFT_DEVICE");
            }
            driver.call("cuDevicePrimaryCtxRetain", result, device);
            driver.call("cuCtxSetCurrent", result.get(ADDRESS, 0));
        }
    }

    /** Builds a resource of {@code extern "C"} functions, each of which launches kernels and returns a status. */
    static NativeLibrary build(String resource, String... flags) {
        List<String> all = new ArrayList<>(List.of("-shared", "-Xcompiler=-fPIC"));
        all.addAll(List.of(flags));
        return nvcc(resource, Resources.text(resource), all, library -> new NativeLibrary(library.toString()));
    }

    /** Builds device code alone, for {@link #load}. Any thread may. */
    public static byte[] cubin(String name, String source, String... flags) {
        List<String> all = new ArrayList<>(List.of("-cubin"));
        all.addAll(List.of(flags));
        return nvcc(name, source, all, Files::readAllBytes);
    }

    private interface Reader<T> {
        T read(Path file) throws IOException;
    }

    private static <T> T nvcc(String name, String text, List<String> flags, Reader<T> reader) {
        try (var folder = new ScratchFolder()) {
            Path source = Files.writeString(folder.resolve(name), text);
            Path output = folder.resolve("output");
            List<String> command =
                    new ArrayList<>(List.of("nvcc", "-O3", "-arch=native", "-o", output.toString(), source.toString()));
            command.addAll(flags);
            Process nvcc = new ProcessBuilder(command).redirectErrorStream(true).start();
            String log = new String(nvcc.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (nvcc.onExit().join().exitValue() != 0) {
                throw new IllegalStateException("nvcc refused " + name + ":\n" + log);
            }
            return reader.read(output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a module, which stays loaded. */
    public MemorySegment load(byte[] cubin) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment module = arena.allocate(ADDRESS);
            driver.call("cuModuleLoadDataEx", module, arena.allocateFrom(JAVA_BYTE, cubin), 0, 0L, 0L);
            return module.get(ADDRESS, 0);
        }
    }

    /** A launch of a module's kernel, with device arrays and numbers whose Java types are its C types. */
    public Runnable launch(MemorySegment module, String kernel, int[] grid, int[] block, List<Object> arguments) {
        Arena arena = Arena.ofAuto();
        MemorySegment function = arena.allocate(ADDRESS);
        driver.call("cuModuleGetFunction", function, module, arena.allocateFrom(kernel));
        MemorySegment config = arena.allocate(LAUNCH_CONFIG_BYTES, Long.BYTES);
        MemorySegment.copy(grid, 0, config, JAVA_INT, 0, 3);
        MemorySegment.copy(block, 0, config, JAVA_INT, 3 * Integer.BYTES, 3);
        MemorySegment pointers = arena.allocate(ADDRESS, arguments.size());
        for (int i = 0; i < arguments.size(); i++) {
            MemorySegment value = switch (arguments.get(i)) {
                case Integer number -> arena.allocateFrom(JAVA_INT, number);
                case Float number -> arena.allocateFrom(JAVA_FLOAT, number);
                case Double number -> arena.allocateFrom(JAVA_DOUBLE, number);
                case MemorySegment array -> arena.allocateFrom(ADDRESS, array);
                default -> throw new IllegalArgumentException("Not a C value: " + arguments.get(i));
            };
            pointers.setAtIndex(ADDRESS, i, value);
        }
        return driver.function("cuLaunchKernelEx", config, function.get(ADDRESS, 0), pointers, 0L);
    }

    /** Room for so many floats or ints. */
    MemorySegment allocate(int length) {
        return allocateBytes((long) Integer.BYTES * length);
    }

    @SuppressWarnings("restricted")
    public MemorySegment allocateBytes(long bytes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(ADDRESS);
            driver.call("cuMemAlloc_v2", result, bytes);
            arrays.add(result.get(ADDRESS, 0).reinterpret(bytes));
            return arrays.getLast();
        }
    }

    MemorySegment upload(float[] values) {
        return upload(MemorySegment.ofArray(values));
    }

    MemorySegment upload(int[] values) {
        return upload(MemorySegment.ofArray(values));
    }

    /** Goes through a small buffer, since fresh pages for a whole copy would cost more than the transfer. */
    public MemorySegment upload(MemorySegment values) {
        MemorySegment array = allocateBytes(values.byteSize());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(Math.min(UPLOAD_BYTES, array.byteSize()));
            for (long done = 0; done < array.byteSize(); done += UPLOAD_BYTES) {
                long bytes = Math.min(UPLOAD_BYTES, array.byteSize() - done);
                driver.call(
                        "cuMemcpyHtoD_v2", array.asSlice(done), buffer.copyFrom(values.asSlice(done, bytes)), bytes);
            }
        }
        return array;
    }

    Contender contender(String name, Runnable launch, MemorySegment... outputs) {
        return contender(name, launch, Arrays.stream(outputs).map(this::output).toList());
    }

    public Contender contender(String name, Runnable launch, List<Output> outputs) {
        return Contender.of(name, launch, synchronize, outputs.toArray(Output[]::new));
    }

    public Output output(MemorySegment array) {
        MemorySegment copy = Arena.ofAuto().allocate(array.byteSize(), Long.BYTES);
        return new Output(driver.function("cuMemsetD8Async", array, 0, array.byteSize(), 0L), () -> {
            driver.call("cuMemcpyDtoH_v2", copy, array, array.byteSize());
            return copy;
        });
    }

    public void freeArrays() {
        arrays.forEach(array -> driver.call("cuMemFree_v2", array));
        arrays.clear();
    }
}
