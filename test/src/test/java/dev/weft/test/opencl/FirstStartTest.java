package dev.weft.test.opencl;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.test.levelzero.Needed;
import dev.weft.test.runtime.FreshJvm;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Processes that start together on a new machine share the folder into which LWJGL unpacks itself. */
@EnabledOnOs(OS.LINUX)
class FirstStartTest {
    private static final String DRIVER = "/etc/OpenCL/vendors/pocl.icd";

    @TempDir
    Path folder;

    /** Opens the first OpenCL device. */
    public static final class Opens {
        private Opens() {}

        public static void main(String[] args) {
            try (Device device = Device.open("opencl:0")) {
                System.out.println("opened " + device.info().id());
            }
        }
    }

    private String start() throws IOException, InterruptedException {
        return FreshJvm.run(
                Opens.class, Map.of("OCL_ICD_VENDORS", DRIVER, "_JAVA_OPTIONS", "-Djava.io.tmpdir=" + folder));
    }

    private List<Path> files(String ending) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(file -> file.toString().endsWith(ending)).toList();
        }
    }

    @Test
    void aProcessWaitsForItsTurnToUnpack() throws Exception {
        Needed.driver("pocl", Files.exists(Path.of(DRIVER)), "PoCL is not installed");
        start();
        Files.delete(files("liblwjgl.so").getFirst());
        Path turn = files(".lock").getFirst();
        String inode = ":" + Files.getAttribute(turn, "unix:ino") + " ";
        FutureTask<String> second = new FutureTask<>(this::start);
        try (FileChannel file = FileChannel.open(turn, WRITE);
                var _ = file.lock()) {
            Thread.startVirtualThread(second);
            while (Files.readAllLines(Path.of("/proc/locks")).stream()
                    .noneMatch(line -> line.contains("->") && line.contains(inode))) {
                assertFalse(second.isDone(), "it did not wait");
                Thread.sleep(10);
            }
            assertEquals(List.of(), files("liblwjgl.so"));
        }
        assertTrue(second.get().contains("opened opencl:0"), second.get());
    }
}
