package dev.weft.projects;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.weft.Device;
import dev.weft.test.DeviceTest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The README's pom and kernel, word for word, built in each way that the manual gives. */
class ReadmeTest {
    private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";
    private static final String MODULES_ACCESS = "--enable-native-access=dev.weft,org.lwjgl";
    private static final String MODULES =
            Project.jars("weft-(?!test|processor|maven).*|lwjgl(?!.*natives).*|jspecify.*");

    @TempDir
    Path folder;

    private static String block(String language) throws IOException {
        List<String> blocks = Project.blocks("README.md", language);
        assertEquals(1, blocks.size(), () -> "the README's blocks of " + language + ", of which only one is tested");
        return blocks.getFirst();
    }

    private static String answerOn(String device) {
        return "[2.0, 4.0, 6.0] on " + device + "\n";
    }

    @Test
    void withMaven() throws Exception {
        String output = new Project(folder)
                .write("pom.xml", block("xml"))
                .write("src/main/java/Blas.java", block("java"))
                .maven("-q", "weft:run", "-Dweft.mainClass=Blas", "weft:devices")
                .succeeded();
        Project.assertContains(output, answerOn("cpu"), "reference");
    }

    @Test
    void theOneJarListsDevices() throws Exception {
        String output = new Project(folder)
                .jdk("java", "-jar", Project.installed("weft", "-all"), "devices")
                .succeeded();
        Device.list().forEach(device -> Project.assertContains(output, device.id(), device.name()));
        assertFalse(output.contains("WARNING"), output);
    }

    @Test
    void withNoBuild() throws Exception {
        String output = new Project(folder)
                .write("Blas.java", block("java"))
                .jdk("java", "-jar", Project.installed("weft", "-all"), "run", "Blas.java")
                .succeeded();
        assertEquals(answerOn("cpu"), output);
    }

    @Test
    void inJShell() throws Exception {
        String output = new Project(folder)
                .write("session.jsh", """
                        import dev.weft.*
                        import dev.weft.script.Script
                        var script = Script.compile("@Kernel static void count(WorkItem it, IntArray x) { x.set(it.x(), it.x()); }")
                        var x = IntArray.allocate(Device.open(), 3)
                        script.launch("count", x.device(), Range.over(x), x)
                        System.out.println(Arrays.toString(x.toArray()))
                        /exit
                        """)
                .jdk("jshell", "-R" + NATIVE_ACCESS, "--class-path", Project.installed("weft", "-all"), "session.jsh")
                .succeeded();
        Project.assertContains(output, "[0, 1, 2]");
    }

    @Test
    void withBareJavacAndJava() throws Exception {
        String weft = Project.installed("weft", "-all");
        Project project = new Project(folder).write("Blas.java", block("java"));
        assertEquals(
                "",
                project.jdk("javac", "-proc:full", "-cp", weft, "-d", "out", "Blas.java")
                        .succeeded());
        assertEquals(
                answerOn("cpu"),
                project.jdk("java", NATIVE_ACCESS, "-cp", weft + File.pathSeparator + "out", "Blas")
                        .succeeded());
    }

    /** The kernel as the module {@code hello}, in the folder {@code out}. */
    private Project module() throws Exception {
        Project project = new Project(folder)
                .write("module-info.java", "module hello { requires dev.weft.all; }")
                .write("hello/Blas.java", "package hello;\n" + block("java"));
        String processor = Project.jars("weft-processor.*|javapoet.*");
        assertEquals(
                "",
                project.jdk(
                                "javac",
                                "-p",
                                MODULES,
                                "-processorpath",
                                processor,
                                "-d",
                                "out",
                                "module-info.java",
                                "hello/Blas.java")
                        .succeeded());
        return project;
    }

    @DeviceTest
    void onTheModulePath(Device device) throws Exception {
        Project project = module();
        for (String id : List.of("cpu", device.info().id())) {
            Project.Result result = project.with("WEFT_DEVICE", id)
                    .jdk(
                            "java",
                            MODULES_ACCESS,
                            "-cp",
                            Project.jars("lwjgl.*natives.*"),
                            "-p",
                            MODULES + File.pathSeparator + "out",
                            "-m",
                            "hello/hello.Blas");
            assertEquals(answerOn(id), result.succeeded());
        }
    }

    @DeviceTest
    @EnabledOnOs(value = OS.LINUX, architectures = "amd64", disabledReason = "it names one platform's natives")
    void withNoClassPathAndAsAnImage(Device device) throws Exception {
        String id = device.info().id();
        String path = String.join(File.pathSeparator, MODULES, Project.jars("lwjgl.*natives-linux.jar"), "out");
        Project project = module().with("WEFT_DEVICE", id);
        assertEquals(
                answerOn(id),
                project.jdk(
                                "java",
                                "-p",
                                path,
                                "--add-modules",
                                "org.lwjgl.natives",
                                MODULES_ACCESS,
                                "-m",
                                "hello/hello.Blas")
                        .succeeded());

        project.jdk(
                        "jlink",
                        "-p",
                        path,
                        "--add-modules",
                        "hello,org.lwjgl.natives",
                        "--add-options=--add-modules=org.lwjgl.natives " + MODULES_ACCESS,
                        "--launcher",
                        "hello=hello/hello.Blas",
                        "--output",
                        "image")
                .succeeded();
        List<String> launcher = List.of(project.file("image/bin/hello").toString());
        assertEquals(answerOn(id), project.run(launcher).succeeded());
        assertEquals(
                answerOn("cpu"),
                project.with("WEFT_DEVICE", "cpu").run(launcher).succeeded());
    }
}
