package dev.weft.test.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.DeviceException;
import dev.weft.test.levelzero.Needed;
import dev.weft.test.runtime.FreshJvm;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.FieldModel;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.lwjgl.system.Configuration;

/** {@code Device.open()} does not settle for {@code cpu} when it is LWJGL that keeps it from asking the drivers. */
@EnabledOnOs(OS.LINUX)
class BrokenLwjglTest {
    private static final String DRIVER = "/etc/OpenCL/vendors/pocl.icd";
    private static final String PATH = "WEFT_TEST_CLASSPATH";

    @TempDir
    Path folder;

    /** Opens the default device twice, and then {@code cpu}. */
    public static final class Opens implements Runnable {
        public static void main(String[] args) throws Exception {
            List<URL> urls = new ArrayList<>();
            for (String entry : System.getenv(PATH).split(File.pathSeparator, -1)) {
                urls.add(Path.of(entry).toUri().toURL());
            }
            try (URLClassLoader loader =
                    new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
                Thread.currentThread().setContextClassLoader(loader);
                ((Runnable) loader.loadClass(Opens.class.getName())
                                .getConstructor()
                                .newInstance())
                        .run();
            }
        }

        @Override
        public void run() {
            for (int attempt = 0; attempt < 2; attempt++) {
                try (Device device = Device.open()) {
                    System.out.println("> " + device.info().id());
                } catch (DeviceException e) {
                    System.out.println("> " + e.getMessage());
                }
            }
            try (Device device = Device.open("cpu")) {
                System.out.println("> " + device.info().id());
            }
        }
    }

    private static List<String> opened(List<String> classPath, String driver) throws IOException, InterruptedException {
        Needed.driver("pocl", Files.exists(Path.of(DRIVER)), "PoCL is not installed");
        String output = FreshJvm.run(
                Opens.class,
                Map.of(PATH, String.join(File.pathSeparator, classPath), "OCL_ICD_VENDORS", driver, "WEFT_DEVICE", ""));
        assertFalse(output.contains("Exception in thread"), output);
        return output.lines()
                .filter(line -> line.startsWith("> "))
                .map(line -> line.substring(2))
                .toList();
    }

    /** CUDA and Level Zero are left out too, since they might find a GPU. */
    private static List<String> classPathWithout(String part) {
        List<String> entries =
                new ArrayList<>(List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)));
        entries.removeIf(entry -> entry.contains(part) || entry.matches(".*backend-(cuda|levelzero).*"));
        return entries;
    }

    private static void assertRefused(List<String> outcomes, String cause) {
        for (String message : outcomes.subList(0, 2)) {
            for (String fact : List.of(cause, "3.4 or later", "WEFT_DEVICE=cpu")) {
                assertTrue(message.contains(fact), message + " lacks " + fact);
            }
        }
        assertEquals("cpu", outcomes.get(2));
    }

    @Test
    void withoutItsNatives() throws Exception {
        assertRefused(opened(classPathWithout("-natives-"), DRIVER), "liblwjgl.so");
    }

    /** Version 3.3 lacks the first thing that Weft asks of LWJGL, which is what this takes out. */
    @Test
    void inAnOlderVersion() throws Exception {
        try (InputStream current = Configuration.class.getResourceAsStream("Configuration.class")) {
            ClassFile files = ClassFile.of();
            byte[] older = files.transformClass(
                    files.parse(current.readAllBytes()),
                    ClassTransform.dropping(member -> member instanceof FieldModel field
                            && field.fieldName().equalsString("MEMORY_BACKEND")));
            Files.write(
                    Files.createDirectories(folder.resolve("org/lwjgl/system")).resolve("Configuration.class"), older);
        }
        List<String> classPath = classPathWithout("backend-levelzero");
        classPath.addFirst(folder.toString());
        assertRefused(opened(classPath, DRIVER), "MEMORY_BACKEND");
    }

    @Test
    void isNotMissedWhereThereIsNoDriver() throws Exception {
        assertEquals(List.of("cpu", "cpu", "cpu"), opened(classPathWithout("-natives-"), folder + "/absent.icd"));
    }
}
