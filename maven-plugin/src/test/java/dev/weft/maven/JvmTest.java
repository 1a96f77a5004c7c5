package dev.weft.maven;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JvmTest {
    @Test
    void onlyAJdkThatHasTheVectorModuleIsGivenIt(@TempDir Path home) throws IOException {
        Jvm jvm = new Jvm(home.resolve("bin").resolve("java").toString(), List.of());
        assertEquals(List.of(), jvm.vectorOptions());
        Files.writeString(home.resolve("release"), "MODULES=\"java.base jdk.incubator.vectors\"\n");
        assertEquals(List.of(), jvm.vectorOptions());
        Files.writeString(
                home.resolve("release"), "MODULES=\"java.base jdk.incubator.vector\"\r\nOS_NAME=\"Windows\"\r\n");
        assertEquals(List.of("--add-modules=jdk.incubator.vector"), jvm.vectorOptions());
    }
}
