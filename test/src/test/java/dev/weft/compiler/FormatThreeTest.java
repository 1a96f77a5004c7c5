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

/** What the processor wrote in format 3 must work in every release. The jar has its sources, and never changes. */
class FormatThreeTest {
    private static final Path JAR = Path.of(assertDoesNotThrow(
            () -> FormatThreeTest.class.getResource("format-3.jar").toURI()));

    @TempDir
    Path folder;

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

    @Test
    void storedDeviceCodeCompilesIntoANewKernel() throws Exception {
        String line = "x.set(0, third.Parts.total(new third.Parts.Square(n), third.Parts.Sign.MINUS, null));";
        Answers.assertAnswer(
                -4 + 12, Answers.build(folder, "", line).library(JAR).succeeds());
    }
}
