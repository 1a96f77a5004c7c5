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
    static final int KERNELS_ON_CPU = 300;
    static final int LIBRARY_KERNELS_ON_CPU = 30;

    /** A driver takes up to a second for each, and builds one at a time. */
    static final int KERNELS_ON_A_DRIVER = Integer.getInteger("weft.test.randomKernels", 100);

    @DeviceTest
    void everyKernelAgreesWithTheJvm(Device device) throws Exception {
        int onCpu = Integer.getInteger("weft.test.randomKernels", KERNELS_ON_CPU);
        assertAgreement(device, Family.LANGUAGE, onCpu, KERNELS_ON_A_DRIVER);
    }

    @DeviceTest
    void genericKernelsAndTemplatesAgree(Device device) throws Exception {
        assertAgreement(device, Family.LIBRARY, LIBRARY_KERNELS_ON_CPU, 6);
    }

    /** The proofs are the same for every device, so the cheapest gets most of these. */
    @DeviceTest
    void indicesFaultWhereTheJvmsDo(Device device) throws Exception {
        assertAgreement(device, Family.INDICES, 200, 10);
    }

    @DeviceTest
    void elementwiseKernelsAgreeOnAnySlices(Device device) throws Exception {
        assertAgreement(device, Family.ELEMENTWISE, 20, 8);
    }

    @DeviceTest
    void loopsOfAnyFormAgree(Device device) throws Exception {
        assertAgreement(device, Family.LOOPS, 20, 10);
    }

    @DeviceTest
    void groupsThatCooperateAgree(Device device) throws Exception {
        assertAgreement(device, Family.GROUPS, 8, 6);
    }

    private static void assertAgreement(Device device, Family family, int onCpu, int onADriver) throws Exception {
        assumeFalse(device.info().id().equals("reference"), "it is what the others are compared with");
        assumeFalse(device.info().fp64() == Fp64.NONE, "random kernels use double");
        int kernels = device.info().id().equals("cpu") ? onCpu : onADriver;
        Judge judge = new Judge(List.of(device.info().id()));
        try (Campaign campaign = new Campaign(judge, Runtime.getRuntime().availableProcessors())) {
            Campaign.Result result = campaign.run(family, 0, kernels, Duration.ofDays(1));
            List<Failure> failures = result.failures();
            assertTrue(
                    failures.isEmpty(),
                    () -> failures.stream().map(Failure::toString).collect(joining("\n")) + "\n"
                            + judge.blamed(failures.getFirst()).report());
            assertEquals(kernels, result.kernels());
        }
    }
}
