package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.IntView2;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.UnsupportedKernelException;
import dev.weft.test.DeviceTest;
import dev.weft.test.cuda.CudaTools;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the processor wrote in format 2 must work in every release. Each jar has its sources, and never changes. */
class FormatTwoTest {
    private static final Path JAR = Path.of(assertDoesNotThrow(
            () -> FormatTwoTest.class.getResource("format-2.jar").toURI()));

    @TempDir
    Path folder;

    private static Object run(Device device, int rows, Path... path) throws Exception {
        URL[] urls = Stream.of(path)
                .map(each -> assertDoesNotThrow(() -> each.toUri().toURL()))
                .toArray(URL[]::new);
        try (URLClassLoader loader = new URLClassLoader(urls, FormatTwoTest.class.getClassLoader())) {
            return loader.loadClass("second.Sample")
                    .getMethod("run", Device.class, int.class)
                    .invoke(null, device, rows);
        }
    }

    /** It has a view, a local array that is sized at launch and relies on zeros, a table, a sub-group, and a shortcut. */
    @DeviceTest
    void compiledKernelsRunAndFault(Device device) throws Exception {
        CudaTools.assumeOpenClC(device);
        assertArrayEquals(new int[] {87, 207}, (int[]) run(device, 2, JAR));
        Throwable fault = assertThrows(InvocationTargetException.class, () -> run(device, 3, JAR))
                .getCause();
        assertEquals(2, assertInstanceOf(KernelException.class, fault).index().orElseThrow());
        assertTrue(fault.getMessage().contains("axis 0"), fault::getMessage);
    }

    /** This sample has PTX too, and tuned twins of each kind. */
    @DeviceTest
    void tunedTwinsRunAndFault(Device device) throws Exception {
        URL[] sample = {FormatTwoTest.class.getResource("format-2-tuned.jar")};
        try (URLClassLoader loader = new URLClassLoader(sample, FormatTwoTest.class.getClassLoader())) {
            Method run = loader.loadClass("second.Tuned").getMethod("run", Device.class, int.class);
            int sum = IntStream.range(0, 10).map(k -> 3 * k * (3 * 1002 + k)).sum();
            assertArrayEquals(new int[] {sum, sum, 9 * 1999, 9 * 1000}, (int[]) run.invoke(null, device, 999));
            Throwable fault = assertThrows(InvocationTargetException.class, () -> run.invoke(null, device, 1000))
                    .getCause();
            assertEquals(
                    1000, assertInstanceOf(KernelException.class, fault).index().orElseThrow());
        }
    }

    @DeviceTest
    void aViewWithANegativeStepIsRefusedAndAnotherTypeIsNot(Device device) throws Exception {
        URL[] sample = {FormatTwoTest.class.getResource("format-2-tuned.jar")};
        try (URLClassLoader loader = new URLClassLoader(sample, FormatTwoTest.class.getClassLoader())) {
            Class<?> launchers = loader.loadClass("second.TunedKernels");
            Method slope =
                    launchers.getDeclaredMethod("slope", Device.class, Range.class, IntView2.class, IntView2.class);
            Method triple =
                    launchers.getDeclaredMethod("triple", Device.class, Range.class, IntArray.class, IntArray.class);
            AccessibleObject.setAccessible(new Method[] {slope, triple}, true);

            IntArray ints =
                    ByteArray.of(device, new byte[] {1, 1, 0, 0, 2, 0, 0, 0}).asInts();
            triple.invoke(null, device, Range.of(2), ints, ints);
            assertArrayEquals(new int[] {3 * 257, 6}, ints.toArray());

            IntView2 row = ints.view(1, 2);
            Throwable refusal = assertThrows(
                            InvocationTargetException.class,
                            () -> slope.invoke(null, device, Range.of(1), row.slice(1, 1, -1, -1), row))
                    .getCause();
            assertInstanceOf(UnsupportedKernelException.class, refusal);
            assertTrue(refusal.getMessage().contains("the argument in has a negative step"), refusal::getMessage);
        }
    }

    @Test
    void storedDeviceCodeCompilesIntoANewKernel() throws Exception {
        Build user = new Build(folder).library(JAR).members("""
                @Kernel static void k(WorkItem it, IntArray x) { x.set(0, second.Weights.weigh(x.get(0), 2)); }
                public static int run() {
                    try (Device device = Device.open("cpu")) {
                        IntArray x = IntArray.of(device, new int[] {3});
                        KKernels.k(device, Range.of(1), x);
                        return x.get(0);
                    }
                }
                """);
        assertEquals(15, user.succeeds().call("K", "run"));
    }

    @Test
    void itsSnapshotsShowAnEditThatTheProcessorDidNotSee() throws Exception {
        try (FileSystem jar = FileSystems.newFileSystem(JAR);
                Device device = Device.open("cpu")) {
            String source = Build.read(jar.getPath("Weights.java.txt"));
            Path same = new Build(folder.resolve("same"))
                    .withoutProcessors()
                    .source("second/Weights.java", source)
                    .succeeds()
                    .output();
            assertArrayEquals(new int[] {87, 207}, (int[]) run(device, 2, same, JAR));
            Path edited = new Build(folder.resolve("edited"))
                    .withoutProcessors()
                    .source("second/Weights.java", source.replace("value *", "value +"))
                    .succeeds()
                    .output();
            Throwable refusal = assertThrows(InvocationTargetException.class, () -> run(device, 2, edited, JAR))
                    .getCause();
            assertInstanceOf(UnsupportedKernelException.class, refusal);
        }
    }
}
