package dev.weft.backend.levelzero;

import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.DeviceException;
import dev.weft.DeviceOutOfMemoryException;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class LoaderTest {
    @Test
    void anAbsentLoaderIsNoError() {
        assertEquals(Optional.empty(), Loader.load("libze_absent.so.1"));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void anotherLibraryIsRefusedByWhatItLacks() {
        assertEquals(
                "libc.so.6 is not a Level Zero loader of API 1.4 or later: it lacks zeInit.",
                assertThrows(DeviceException.class, () -> Loader.load("libc.so.6"))
                        .getMessage());
    }

    @Test
    void resultsAreNamedAndAShortageHasItsOwnException() {
        assertEquals(
                "zeMemAllocDevice failed with ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY.",
                assertThrows(DeviceOutOfMemoryException.class, () -> Result.check(0x70000003, Ze.zeMemAllocDevice))
                        .getMessage());
        assertEquals(
                "zeInit failed with result 0x7800ffff.",
                assertThrowsExactly(DeviceException.class, () -> Result.check(0x7800FFFF, Ze.zeInit))
                        .getMessage());
    }
}
