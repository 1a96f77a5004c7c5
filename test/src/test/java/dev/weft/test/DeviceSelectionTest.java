package dev.weft.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DeviceSelectionTest {
    private static final List<String> IDS = List.of("cpu", "reference", "opencl:0", "opencl:1", "opencl:10");

    private static DeviceSelection read(Map<String, String> parameters) {
        return DeviceSelection.read(key -> Optional.ofNullable(parameters.get(key)));
    }

    private static List<String> selectedBy(String devices) {
        return IDS.stream()
                .filter(read(Map.of("weft.test.devices", devices))::includes)
                .toList();
    }

    @Test
    void selectsByIdOrBackEnd() {
        assertEquals(IDS, selectedBy(""));
        assertEquals(List.of("cpu", "opencl:1"), selectedBy(" CPU, OpenCL:1 ,"));
        assertEquals(IDS.subList(2, 5), selectedBy("opencl"));
        assertEquals(List.of(), selectedBy("open"));
    }

    @Test
    void requiresOnlyTheDriversNamed() {
        assertTrue(read(Map.of("weft.test.driver", "intel", "weft.test.required", "PoCL, INTEL"))
                .required());
        assertFalse(read(Map.of("weft.test.driver", "other", "weft.test.required", "pocl,intel"))
                .required());
        assertFalse(read(Map.of()).required());
    }
}
