package dev.weft.internal.device;

import static dev.weft.DevicePolicy.LTS;
import static dev.weft.DevicePolicy.SYNC_EACH_SUBMISSION;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import dev.weft.Fp64;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.driver.Environment;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnvironmentTest {
    private static final DeviceOptions NONE = DeviceOptions.defaults();

    private static DeviceOptions read(String name, String value) {
        return Environment.options(Map.of(name, value));
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "true, false", "YES, No", "' On ', 'oFF\r'"})
    void theSwitchesAreIndependent(String on, String off) {
        assertEquals(NONE.with(LTS, true), read("ONEAPI_LTS", on));
        assertEquals(NONE.with(LTS, false), read("ONEAPI_LTS", off));
        assertEquals(Set.of(), read("ONEAPI_LTS", off).policies());
        assertEquals(
                Set.of(SYNC_EACH_SUBMISSION),
                read("ONEAPI_SYNC_EACH_SUBMISSION", on).policies());
        assertEquals(
                Set.of(DevicePolicy.DISTRUST_PROGRESS),
                read("WEFT_DISTRUST_PROGRESS", on).policies());
        assertEquals(NONE.withOpenClSpirv(true), read("WEFT_OPENCL_SPIRV", on));
    }

    @Test
    void readsTheVerdictAndTheLoader() {
        assertEquals(NONE.withFp64(Fp64.EMULATED), read("WEFT_FP64", " Emulated"));
        assertEquals(NONE.withLevelZeroLoader(Path.of("My Libs/ze")), read("WEFT_LEVELZERO_LOADER", "My Libs/ze"));
    }

    @Test
    void anythingElseWarnsAndGivesTheDefault() {
        List<String> warnings = Warnings.during(() -> {
            assertEquals(NONE, read("ONEAPI_LTS", " "));
            assertEquals(NONE, read("ONEAPI_LTS", "2"));
            assertEquals(NONE, read("WEFT_FP64", "soft"));
        });
        assertEquals(
                List.of(
                        "Ignoring ONEAPI_LTS='2': it takes 1, true, yes or on, or 0, false, no or off.",
                        "Ignoring WEFT_FP64='soft': it takes native, emulated or none."),
                warnings);
    }

    @Test
    void theProfileIsASwitchOrAJsonFile() {
        assertTrue(read("WEFT_PROFILE", "On").isOn("WEFT_PROFILE"));
        assertEquals(
                "My/Run.JSON",
                read("WEFT_PROFILE", "My/Run.JSON").get("WEFT_PROFILE").orElseThrow());
        List<String> warnings = Warnings.during(() -> assertEquals(NONE, read("WEFT_PROFILE", "run.txt")));
        assertTrue(warnings.getFirst().endsWith("a file whose name ends in .json."), warnings::toString);
    }

    @Test
    void optionsChangeWhatADeviceReports() {
        DeviceFacts plain = FakeDriver.facts("a:0", DeviceFacts.Kind.CPU, Fp64.NATIVE, List.of(1));
        assertEquals(plain, plain.under(NONE));
        assertFalse(plain.miscompilesStridedReads());
        assertTrue(plain.under(NONE.with(LTS, true)).miscompilesStridedReads());
        assertFalse(plain.under(NONE.with(LTS, true)).hasNativeBFloat16());
        assertFalse(plain.under(NONE.with(DevicePolicy.DISTRUST_PROGRESS, true)).guaranteesProgress());
        assertEquals(Fp64.EMULATED, plain.under(NONE.withFp64(Fp64.EMULATED)).fp64());
        DeviceFacts without = plain.under(NONE.withFp64(Fp64.NONE));
        assertEquals(Fp64.NONE, without.under(NONE.withFp64(Fp64.NATIVE)).fp64());
    }

    @Test
    void aBackEndMayHaveOptionsOfItsOwn() {
        DeviceOptions options = read("WEFT_ACME_QUEUES", " Four ");
        assertEquals(Optional.of("Four"), options.get("WEFT_ACME_QUEUES"));
        assertEquals(NONE, options.with("WEFT_ACME_QUEUES", ""));
        assertTrue(NONE.with("WEFT_ACME_FAST", "Yes").isOn("WEFT_ACME_FAST"));
        assertFalse(NONE.isOn("WEFT_ACME_FAST"));
        assertEquals(NONE, read("HOME", "/home/someone"));
        assertThrows(IllegalArgumentException.class, () -> NONE.with("WEFT_FP64", "soft"));
    }
}
