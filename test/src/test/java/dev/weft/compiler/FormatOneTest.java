package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.weft.Device;
import dev.weft.DevicePolicy;
import dev.weft.Fp64;
import dev.weft.KernelException;
import dev.weft.UnsupportedKernelException;
import dev.weft.test.DeviceTest;
import dev.weft.test.cuda.CudaTools;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the processor wrote in format 1 must work in every release. The files in {@code format-1} never change. */
class FormatOneTest {
    /** {@code Signals.mix} of 1 to 4. */
    private static final long[] MIXES = {122, 77, 179, 154};

    @TempDir
    Path folder;

    /** The jar that a user built: sources compiled with no processor, and the stored resources. */
    private Path jar(String... classes) throws IOException, URISyntaxException {
        Path frozen = frozen("");
        Build build = new Build(folder.resolve("old")).withoutProcessors();
        for (String name : classes) {
            build.source("frozen/" + name + ".java", Build.read(frozen.resolve(name + ".java.txt")));
        }
        Path output = build.succeeds().output();
        try (Stream<Path> files = Files.walk(frozen.resolve("META-INF"))) {
            for (Path file : files.toList()) {
                Files.copy(file, output.resolve(frozen.relativize(file).toString()));
            }
        }
        return output;
    }

    /** For the class of that name, and the two that the processor wrote for it. */
    private URLClassLoader loaderOf(String name) throws IOException, URISyntaxException {
        URL jar = jar(name, name + "Kernels", name + "_KernelCode").toUri().toURL();
        return new URLClassLoader(new URL[] {jar}, getClass().getClassLoader());
    }

    @DeviceTest
    void aCompiledKernelRunsAndFaults(Device device) throws Exception {
        CudaTools.assumeOpenClC(device);
        try (URLClassLoader loader = loaderOf("Frozen")) {
            Method run = loader.loadClass("frozen.Frozen").getMethod("run", Device.class, int.class);
            if (device.info().id().startsWith("levelzero")) {
                // This sample has no SPIR-V.
                assertInstanceOf(
                        UnsupportedKernelException.class,
                        assertThrows(InvocationTargetException.class, () -> run.invoke(null, device, 3))
                                .getCause());
                return;
            }
            assertEquals(3.5f, run.invoke(null, device, 3));

            KernelException fault =
                    (KernelException) assertThrows(InvocationTargetException.class, () -> run.invoke(null, device, 4))
                            .getCause();
            assertEquals(List.of("Frozen.java", 10, 3L), List.of(fault.file(), fault.line(), fault.workItem()));
        }
    }

    /** It has only SPIR-V, and uses each specialisation constant and extension. */
    @DeviceTest
    void compiledSpirvRunsAndFaults(Device device) throws Exception {
        assumeFalse(device.info().spirvVersions().isEmpty(), "it takes no SPIR-V");
        assumeFalse(device.info().fp64() == Fp64.NONE, "it has no FP64");
        try (URLClassLoader loader = loaderOf("FrozenSpirv")) {
            Method run = loader.loadClass("frozen.FrozenSpirv").getMethod("run", Device.class, int.class);
            assertEquals(407.5, run.invoke(null, device, 3));

            KernelException fault =
                    (KernelException) assertThrows(InvocationTargetException.class, () -> run.invoke(null, device, 4))
                            .getCause();
            assertEquals(
                    List.of("FrozenSpirv.java", 10, 3L),
                    List.of(fault.file(), fault.line(), fault.index().orElseThrow()));
        }
    }

    /** Only the shortcut's files were kept, so a driver can run nothing else. */
    @DeviceTest
    void aShortcutIsTaken(Device device) throws Exception {
        CudaTools.assumeOpenClC(device);
        assumeFalse(device.info().policies().contains(DevicePolicy.NO_SHORTCUTS), "it takes no shortcuts");
        try (URLClassLoader loader = loaderOf("FrozenShortcut")) {
            Method run = loader.loadClass("frozen.FrozenShortcut").getMethod("run", Device.class);
            assertArrayEquals(new int[] {10, 21, 32, 43, 54, 65, 0}, (int[]) run.invoke(null, device));
        }
    }

    /** Its OpenCL C has both signatures, and each kind of number that the packed one holds. */
    @DeviceTest
    void packedArgumentsArrive(Device device) throws Exception {
        CudaTools.assumeOpenClC(device);
        assumeFalse(device.info().id().startsWith("levelzero"), "the sample has no SPIR-V");
        try (URLClassLoader loader = loaderOf("FrozenPacked")) {
            Method run = loader.loadClass("frozen.FrozenPacked").getMethod("run", Device.class, int.class);
            assertArrayEquals(new float[] {0, 0, 0, 11.5f, 11, 10.5f}, (float[]) run.invoke(null, device, 3));

            KernelException fault =
                    (KernelException) assertThrows(InvocationTargetException.class, () -> run.invoke(null, device, 2))
                            .getCause();
            assertEquals(List.of("FrozenPacked.java", 9, 2L), List.of(fault.file(), fault.line(), fault.workItem()));
        }
    }

    @Test
    void storedDeviceCodeCompilesIntoANewKernel() throws Exception {
        Build user = new Build(folder.resolve("new")).library(jar("Shapes")).members("""
                @Kernel static void k(GroupItem it, IntArray x) { x.set(0, frozen.Shapes.measure(it, x.get(0))); }
                public static int run() {
                    try (Device device = Device.open("cpu")) {
                        IntArray x = IntArray.of(device, new int[] {3});
                        KKernels.k(device, Range.of(1).groupSize(1), x);
                        return x.get(0);
                    }
                }
                """);
        assertEquals(4000 + 400 + 6 + 9, user.succeeds().call("K", "run"));
    }

    private static Path frozen(String name) throws URISyntaxException {
        return Path.of(FormatOneTest.class.getResource("format-1/" + name).toURI());
    }

    private Path rebuiltLibrary(UnaryOperator<String> edit) throws IOException, URISyntaxException {
        try (FileSystem jar = FileSystems.newFileSystem(frozen("library.jar"))) {
            return new Build(folder.resolve("library"))
                    .source("library/Signals.java", edit.apply(Build.read(jar.getPath("Signals.java.txt"))))
                    .succeeds()
                    .output();
        }
    }

    private Object callOldCaller(Path library, Device device) throws Exception {
        URL[] path = {frozen("caller.jar").toUri().toURL(), library.toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(path, getClass().getClassLoader())) {
            return loader.loadClass("caller.Caller")
                    .getMethod("run", Device.class)
                    .invoke(null, device);
        }
    }

    @DeviceTest
    void aCallerRunsWithItsLibraryAndWithThatLibraryRebuilt(Device device) throws Exception {
        CudaTools.assumeOpenClC(device);
        for (Path library : List.of(frozen("library.jar"), rebuiltLibrary(source -> source))) {
            assertArrayEquals(MIXES, (long[]) callOldCaller(library, device));
        }
    }

    @Test
    void butIsStaleOnceTheLibraryIsEdited() throws Exception {
        Path library = rebuiltLibrary(source -> source.replace("gain * level", "gain + level"));
        try (Device device = Device.open("cpu")) {
            Throwable refusal = assertThrows(InvocationTargetException.class, () -> callOldCaller(library, device))
                    .getCause();
            assertInstanceOf(UnsupportedKernelException.class, refusal);
            assertTrue(
                    refusal.getMessage().contains("amplify(int) in library.Signals$Band has changed"),
                    refusal::getMessage);
        }
    }

    @Test
    void aNewCallerOfTheOldLibrarySurvivesItsRebuilding() throws Exception {
        Build user = new Build(folder.resolve("new")).members("""
                @Kernel static void k(WorkItem it, LongArray x) { x.set(it.x(), library.Signals.mix(it, it.x() + 1)); }
                public static long[] run() {
                    try (Device device = Device.open("cpu")) {
                        LongArray x = LongArray.allocate(device, 4);
                        KKernels.k(device, Range.of(4), x);
                        return x.toArray();
                    }
                }
                """);
        Path output = user.library(frozen("library.jar")).succeeds().output();
        assertArrayEquals(MIXES, (long[]) user.call("K", "run"));
        Build later = new Build(folder.resolve("later")).library(output).library(rebuiltLibrary(source -> source));
        assertArrayEquals(MIXES, (long[]) later.call("K", "run"));
    }
}
