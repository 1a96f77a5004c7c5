package dev.weft.test.fuzz;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.weft.Device;
import dev.weft.Fp64;
import dev.weft.test.DeviceTest;
import java.time.Duration;
import java.util.List;

class RandomKernelsTest {
    static final int KERNELS = 200;

    @DeviceTest
    void everyKernelAgreesWithTheJvm(Device device) throws Exception {
        assumeFalse(device.info().id().equals("reference"), "it is what the others are compared with");
        assumeFalse(device.info().fp64() == Fp64.NONE, "random kernels use double");
        Judge judge = new Judge(List.of(device.info().id()));
        try (Campaign campaign = new Campaign(judge, Runtime.getRuntime().availableProcessors())) {
            Campaign.Result result = campaign.run(0, KERNELS, Duration.ofDays(1));
            List<Failure> failures = result.failures();
            assertTrue(
                    failures.isEmpty(),
                    () -> failures.stream().map(Failure::toString).collect(joining("\n")) + "\n"
                            + failures.getFirst().report());
            assertEquals(KERNELS, result.kernels());
        }
    }
}
