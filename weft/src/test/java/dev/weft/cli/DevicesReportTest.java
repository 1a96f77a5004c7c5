package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import dev.weft.Fp64;
import java.util.List;
import org.junit.jupiter.api.Test;

class DevicesReportTest {
    @Test
    void describesTheDevicesThatNeedNoDriver() {
        assertLinesMatch(
                List.of(
                        "cpu: .+",
                        ">> 4 >>",
                        "  sub-groups  1, 2, 4, 8, 16, 32, 64",
                        "  float       as in Java",
                        "  FP64        native",
                        "  policies    none",
                        "  SPIR-V      none",
                        "  OpenCL C    none. .+",
                        "  vectors     off\\. .* --add-modules=jdk.incubator.vector.*",
                        ">> others >>",
                        "reference: .+",
                        ">> the rest >>"),
                DevicesReport.lines(DeviceOptions.defaults()));
    }

    @Test
    void showsWhatTheOptionsChange() {
        DeviceOptions options = DeviceOptions.defaults()
                .with(DevicePolicy.SYNC_EACH_SUBMISSION, true)
                .with(DevicePolicy.LTS, true)
                .withFp64(Fp64.EMULATED);
        assertLinesMatch(
                List.of(
                        ">> 7 >>",
                        "  FP64        emulated: .* \\(set by WEFT_FP64\\)",
                        "  policies    LTS, SYNC_EACH_SUBMISSION",
                        ">> the rest >>"),
                DevicesReport.lines(options));
    }
}
