package dev.weft.projects;

import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModulesTest {
    @Test
    void aTableThatAModuleHidesIsStillWatched(@TempDir Path folder) throws Exception {
        Project project = new Project(folder)
                .write("lib/module-info.java", "module lib { requires dev.weft; exports lib; }")
                .write("lib/lib/Rates.java", """
                        package lib;
                        @dev.weft.DeviceCode public final class Rates {
                            public static int of(int band) { return Hidden.BANDS[band].percent(); }
                            public static void raise() { Hidden.Band[] bands = Hidden.BANDS; bands[0] = bands[1]; }
                        }
                        final class Hidden {
                            record Band(int percent) {}
                            static final Band[] BANDS = {new Band(5), new Band(20)};
                        }""")
                .write("app/module-info.java", "module app { requires dev.weft.all; requires lib; }")
                .write("app/app/Main.java", """
                        package app;
                        import dev.weft.*;
                        public final class Main {
                            static final int[] OWN = {100};
                            @Kernel static void k(WorkItem it, IntArray x) { x.set(0, OWN[it.x()] + lib.Rates.of(it.x())); }
                            public static void main(String[] args) {
                                IntArray x = IntArray.allocate(Device.open(), 1);
                                MainKernels.k(x.device(), Range.of(1), x);
                                System.out.println("first " + x.get(0));
                                lib.Rates.raise();
                                MainKernels.k(x.device(), Range.of(1), x);
                            }
                        }""");
        String modules = String.join(
                File.pathSeparator,
                Project.jars("weft-(?!test|processor|maven).*|lwjgl(?!.*natives).*|jspecify.*"),
                "out");
        String processor = Project.jars("weft-processor.*|javapoet.*");
        project.jdk(
                        "javac",
                        "-p",
                        modules,
                        "-processorpath",
                        processor,
                        "-d",
                        "out/lib",
                        "lib/module-info.java",
                        "lib/lib/Rates.java")
                .succeeded();
        project.jdk(
                        "javac",
                        "-p",
                        modules + "/lib",
                        "-processorpath",
                        processor,
                        "-d",
                        "out/app",
                        "app/module-info.java",
                        "app/app/Main.java")
                .succeeded();
        Project.assertContains(
                project.jdk("java", "-p", modules, "-m", "app/app.Main").failed(),
                "first 105",
                "lib.Hidden.BANDS does not hold the values of its initialiser");
    }
}
