package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import java.util.List;
import org.junit.jupiter.api.Test;

class MainTest {
    @Test
    void listsTheDevicesThatNeedNoDriver() {
        List<String> entries = Device.list().stream().map(Main::describe).toList();
        for (String id : List.of("cpu", "reference")) {
            assertTrue(
                    entries.stream()
                            .anyMatch(entry -> entry.startsWith(id + ": ")
                                    && entry.contains("FP64 NATIVE, sub-group sizes [1, 2, 4, 8, 16, 32, 64]")),
                    entries::toString);
        }
    }
}
