package dev.weft.projects;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A user's folder, outside the checkout, and the commands that are run in it. */
final class Project {
    static final Path CHECKOUT = Path.of("../..").toAbsolutePath().normalize();
    static final String VERSION = System.getProperty("weft.version");

    private static final Path SAMPLES = Path.of("src/test/projects").toAbsolutePath();
    private static final Path REPOSITORY = Path.of(System.getProperty("weft.repository"));

    private final Path root;
    private final Map<String, String> environment = new HashMap<>();

    record Result(int status, String output) {
        String succeeded() {
            assertEquals(0, status, output);
            return output;
        }

        String failed() {
            assertNotEquals(0, status, output);
            return output;
        }
    }

    Project(Path root) {
        this.root = root;
        environment.put("WEFT_DEVICE", "cpu");
    }

    static Project copyOf(String sample, Path root) throws IOException {
        Project project = new Project(root);
        try (Stream<Path> files = Files.walk(SAMPLES.resolve(sample))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                project.write(SAMPLES.resolve(sample).relativize(file).toString(), Files.readString(file));
            }
        }
        return project;
    }

    /** A jar of Weft's in the clean repository. The suffix is empty, or a hyphen and a classifier. */
    static String installed(String artifact, String suffix) {
        return REPOSITORY
                .resolve("dev/weft/%1$s/%2$s/%1$s-%2$s%3$s.jar".formatted(artifact, VERSION, suffix))
                .toString();
    }

    /** A path of the jars on this JVM's class path whose names match. */
    static String jars(String names) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(jar -> Path.of(jar).getFileName().toString().matches(names))
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** Whether the tests that need a tool must fail without it. */
    static boolean requires(String tool) {
        return List.of(System.getProperty("weft.test.required", "").split(",", -1))
                .contains(tool);
    }

    static List<String> entries(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }

    static void assertContains(String text, String... phrases) {
        for (String phrase : phrases) {
            assertTrue(text.contains(phrase), () -> "No \"" + phrase + "\" in:\n" + text);
        }
    }

    /** The blocks of code in a language, on a page of the checkout. */
    static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("```" + language + "\\R(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(CHECKOUT.resolve(page)))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /** Asserts that the one block in that language, on a page of the manual, is part of a sample's file. */
    static void assertQuotes(String page, String language, String sample) throws IOException {
        List<String> blocks = blocks("docs/" + page, language);
        assertEquals(1, blocks.size());
        assertContains(Files.readString(SAMPLES.resolve(sample)), blocks.getFirst());
    }

    Path file(String path) {
        return root.resolve(path);
    }

    Project write(String path, String text) throws IOException {
        Files.createDirectories(file(path).getParent());
        Files.writeString(file(path), text);
        return this;
    }

    Project replace(String path, String old, String edited) throws IOException {
        String text = Files.readString(file(path));
        assertContains(text, old);
        return write(path, text.replace(old, edited));
    }

    /** The same folder, with a variable set. */
    Project with(String variable, String value) {
        Project other = new Project(root);
        other.environment.putAll(environment);
        other.environment.put(variable, value);
        return other;
    }

    /** Runs the Maven that runs this build, on the same JDK, which may be older than the one that compiles. */
    Result maven(String... arguments) throws IOException, InterruptedException {
        List<String> command = List.of(
                Path.of(System.getProperty("outer.maven"), "bin", File.separatorChar == '/' ? "mvn" : "mvn.cmd")
                        .toString(),
                "--batch-mode",
                "--no-transfer-progress",
                "--global-settings",
                SAMPLES.resolve("settings.xml").toString(),
                "-Dmaven.repo.local=" + REPOSITORY,
                "-Douter.repository="
                        + Path.of(System.getProperty("outer.repository")).toUri());
        return with("JAVA_HOME", System.getProperty("outer.java"))
                .with("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                .run(command, arguments);
    }

    /** Gradle's home is in the folder, so {@code --stop} ends only this project's daemon. */
    Result gradle(String program, String task) throws IOException, InterruptedException {
        return with("JAVA_HOME", System.getProperty("java.home"))
                .with("GRADLE_USER_HOME", file("gradle-home").toString())
                .with("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                .run(List.of(program, "--offline", "--no-watch-fs", "-Dmaven.repo.local=" + REPOSITORY), task);
    }

    /** Runs one of the JDK's programs. */
    Result jdk(String program, String... arguments) throws IOException, InterruptedException {
        String quick = (program.equals("java") ? "" : "-J") + "-XX:TieredStopAtLevel=1";
        return run(
                List.of(Path.of(System.getProperty("java.home"), "bin", program).toString(), quick), arguments);
    }

    Result run(List<String> start, String... arguments) throws IOException, InterruptedException {
        Path log = Files.createTempFile(root, "command", ".log");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(start.stream(), Stream.of(arguments)).toList())
                .directory(root.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "MAVEN_ARGS", "MAVEN_BASEDIR"));
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            assertTrue(process.waitFor(10, TimeUnit.MINUTES), () -> builder.command() + " hung");
            return new Result(process.exitValue(), Files.readString(log).replace("\r\n", "\n"));
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }
}
