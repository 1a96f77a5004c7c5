package dev.weft.projects;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Edits a build of two modules between runs of one daemon. Each digit of the total comes from another file. */
class GradleTest {
    private static final String GRADLE = System.getProperty("weft.gradle", "");
    private static final String KERNEL = "app/src/main/java/shop/Prices.java";

    @TempDir
    Path folder;

    @Test
    void theManualsScriptIsThisOne() throws IOException {
        Project.assertQuotes("gradle.md", "groovy", "gradle/app/build.gradle");
    }

    @Test
    void anEditRebuildsTheKernelsThatItChangesAndNoOthers() throws Exception {
        assumeTrue(!GRADLE.isEmpty() || Project.requires("gradle"), "weft.gradle names no Gradle");
        Project project = Project.copyOf("gradle", folder);
        try {
            edit(project);
        } finally {
            project.gradle(GRADLE, "--stop");
        }
    }

    private static void edit(Project project) throws Exception {
        assertTotal(1111, project);

        FileTime kernel = compiled(project, "Prices_KernelCode");
        project.replace("app/src/main/java/shop/Unrelated.java", "return 1", "return 2");
        assertTotal(1111, project);
        assertEquals(kernel, compiled(project, "Prices_KernelCode"));

        FileTime unrelated = compiled(project, "Unrelated");
        project.replace(KERNEL, "Tax.of(1)", "Tax.of(2)")
                .replace(KERNEL, "void total", "void sum")
                .replace(KERNEL, ".total(", ".sum(");
        assertTotal(1112, project);
        assertEquals(unrelated, compiled(project, "Unrelated"));
        Path code = project.file("app/build/classes/java/main/META-INF/weft/shop.Prices");
        assertTrue(Files.exists(code.resolve("sum_0.cl")));
        assertFalse(Files.exists(code.resolve("total_0.cl")));

        project.replace("app/src/main/java/shop/post/Fees.java", "10", "20");
        assertTotal(1122, project);
        project.replace("app/src/main/java/shop/post/Stamps.java", "100", "200");
        assertTotal(1222, project);
        project.replace("maths/src/main/java/shop/maths/Tax.java", "1000", "2000");
        assertTotal(2222, project);
    }

    private static void assertTotal(int total, Project project) throws Exception {
        Project.assertContains(project.gradle(GRADLE, "run").succeeded(), "total " + total + "\n");
    }

    private static FileTime compiled(Project project, String type) throws IOException {
        return Files.getLastModifiedTime(project.file("app/build/classes/java/main/shop/" + type + ".class"));
    }
}
