package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.KernelException;
import dev.weft.test.DeviceTest;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the processor wrote in format 3 must work in every release. The jars have their sources, and never change. */
class FormatThreeTest {
    private static final Path JAR = sample("format-3.jar");
    private static final Path TEMPLATES = sample("format-3-templates.jar");

    @TempDir
    Path folder;

    private static Path sample(String name) {
        return Path.of(
                assertDoesNotThrow(() -> FormatThreeTest.class.getResource(name).toURI()));
    }

    /** The caller's factory has an array of reversed views with origins, whose shapes are spilled. */
    @DeviceTest
    void aLibrarysGenericKernelsAndTemplatesRunForItsCaller(Device device) throws Exception {
        URL[] jars = {
            TEMPLATES.toUri().toURL(), sample("format-3-caller.jar").toUri().toURL()
        };
        try (URLClassLoader loader = new URLClassLoader(jars, FormatThreeTest.class.getClassLoader())) {
            Method run = loader.loadClass("caller.Sample").getMethod("run", Device.class);
            assertArrayEquals(new float[] {-1112, -1137}, (float[]) run.invoke(null, device));
        }
    }

    /** The library's launcher finds the new code by a key that it has stored. */
    @Test
    void aStoredTemplateIsSpecialisedAnew() throws Exception {
        Build build = new Build(folder).library(TEMPLATES).members("""
                @Specialize static library.Solver.Rhs<F32> twice() { return (y, row) -> y.times(2); }
                public static float[] run() {
                    try (Device device = Device.open("cpu")) { return library.Solver.solve(device, KKernels.twice()); }
                }
                """);
        assertArrayEquals(new float[] {-1113, -1117}, (float[]) build.succeeds().call("K", "run"));
    }

    /** It has sealed and null arguments, a table and a number that the JVM computes, and each new layout of a record. */
    @DeviceTest
    void compiledKernelsRunAndFault(Device device) throws Exception {
        URL[] sample = {JAR.toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(sample, FormatThreeTest.class.getClassLoader())) {
            Method run = loader.loadClass("third.Sample").getMethod("run", Device.class, int.class);
            assertArrayEquals(new int[] {1_037, 1_110, 2_150, 2_214}, (int[]) run.invoke(null, device, 1));
            Throwable fault = assertThrows(InvocationTargetException.class, () -> run.invoke(null, device, -1))
                    .getCause();
            assertTrue(
                    assertInstanceOf(KernelException.class, fault)
                            .getMessage()
                            .endsWith("IllegalArgumentException: a weight of ..."),
                    fault::getMessage);
        }
    }

    @DeviceTest
    void aTileKernelTakesItsDevicesRoute(Device device) throws Exception {
        URL[] jar = {sample("format-3-tiles.jar").toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(jar, FormatThreeTest.class.getClassLoader())) {
            Method run = loader.loadClass("tiled.Sample").getMethod("run", Device.class);
            assertArrayEquals(new float[] {6, 12, 12, 26, 62, 84, 84, 114}, (float[]) run.invoke(null, device));
        }
    }

    @Test
    void storedDeviceCodeCompilesIntoANewKernel() throws Exception {
        String line = "x.set(0, third.Parts.total(new third.Parts.Square(n), third.Parts.Sign.MINUS, null));";
        Answers.assertAnswer(
                -4 + 12, Answers.build(folder, "", line).library(JAR).succeeds());
    }
}
