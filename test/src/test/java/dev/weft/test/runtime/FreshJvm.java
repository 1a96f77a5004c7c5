package dev.weft.test.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs a program in a JVM of its own, whose heap is small and resident, so that any growth is in native memory. */
public final class FreshJvm {
    /** As in this JVM, which does without the optimising JIT where a driver runs the kernels. */
    private static final String JIT = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(option -> option.startsWith("-XX:TieredStopAtLevel="))
            .findFirst()
            .orElse("-XX:TieredStopAtLevel=4");

    private FreshJvm() {}

    /** Returns all that the program printed, once it has exited with 0. {@code Device.open()} gives it the device. */
    public static String run(Class<?> program, Device device) throws IOException, InterruptedException {
        return run(program, Map.of("WEFT_DEVICE", device.info().id()));
    }

    /** A {@code CLASSPATH} among the variables is added to this JVM's. */
    public static String run(Class<?> program, Map<String, String> variables) throws IOException, InterruptedException {
        String more = variables.containsKey("CLASSPATH") ? File.pathSeparator + variables.get("CLASSPATH") : "";
        Path log = Files.createTempFile("weft-test", ".log");
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-Xms512m",
                        "-Xmx512m",
                        "-XX:+AlwaysPreTouch",
                        JIT,
                        "-cp",
                        System.getProperty("java.class.path") + more,
                        program.getName())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(variables);
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        Process process = builder.start();
        try {
            boolean exited = process.waitFor(5, TimeUnit.MINUTES);
            String output = Files.readString(log).replace(System.lineSeparator(), "\n");
            assertTrue(exited, () -> "The program hung after printing: " + output);
            assertEquals(0, process.exitValue(), output);
            return output;
        } finally {
            process.destroyForcibly().waitFor();
            Files.delete(log);
        }
    }
}
