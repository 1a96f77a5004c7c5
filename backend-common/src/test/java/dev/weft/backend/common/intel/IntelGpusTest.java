package dev.weft.backend.common.intel;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.TileRoute;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IntelGpusTest {
    @ParameterizedTest
    @CsvSource({"11, 0, true", "12, 0, true", "12, 57, true", "12, 60, false", "12, 70, false", "20, 1, false"})
    void goesByTheIpVersion(int architecture, int release, boolean lacks) {
        assertEquals(lacks, IntelGpus.lacksFp64(architecture << 22 | release << 14, 0));
    }

    @ParameterizedTest
    @CsvSource({"0x56a1, true", "0x9a49, true", "0x8a52, true", "0x4571, true", "0x4e61, true", "0x0bd5, false"})
    void goesByTheDeviceIdWhereTheVersionHasTheOldEncoding(int deviceId, boolean lacks) {
        assertEquals(lacks, IntelGpus.lacksFp64(0xc0701, deviceId));
    }

    @ParameterizedTest
    @CsvSource({
        "12, 0, 0x9a49, false",
        "12, 55, 0, true",
        "12, 60, 0, true",
        "12, 61, 0, false",
        "12, 71, 0x7d55, false",
        "12, 74, 0, true",
        "20, 1, 0, true",
        "0, 0, 0x56a1, true"
    })
    void knowsWhichHaveMatrixUnits(int architecture, int release, int deviceId, boolean has) {
        assertEquals(
                has ? List.of(TileRoute.DPAS) : List.of(),
                IntelGpus.matrixUnits(architecture << 22 | release << 14, deviceId));
    }
}
