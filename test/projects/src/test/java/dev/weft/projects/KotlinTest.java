package dev.weft.projects;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KotlinTest {
    @Test
    void launchesAKernelOfItsOwnModule(@TempDir Path folder) throws Exception {
        Project.assertQuotes("kotlin.md", "kotlin", "kotlin/src/main/kotlin/Main.kt");
        String output = Project.copyOf("kotlin", folder)
                .maven("-q", "weft:run", "-Dweft.mainClass=MainKt", "-Dkotlin.compiler.daemon=false")
                .succeeded();
        Project.assertContains(output, "4.0 of [2.0, 4.0]\n");
    }
}
