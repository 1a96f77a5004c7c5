package dev.weft.projects;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A library of templates and generic kernels, and its user, in two Maven projects that share only a repository. */
class LibraryTest {
    @TempDir
    Path folder;

    @Test
    void theUserWritesOneAnnotatedMethodAndNoKernel() throws Exception {
        Project.copyOf("ode/library", folder.resolve("library"))
                .maven("install")
                .succeeded();
        String output = Project.copyOf("ode/user", folder.resolve("user"))
                .maven("-q", "weft:run", "-Dweft.mainClass=app.App")
                .succeeded();
        Project.assertContains(output, "[-4.5, -9.0]\nF32[value=0.8]\nF64[value=0.8]\n");
    }
}
