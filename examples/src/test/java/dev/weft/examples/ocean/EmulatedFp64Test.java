package dev.weft.examples.ocean;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.F64;
import dev.weft.Fp64;
import dev.weft.test.DeviceTest;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Intel's emulation of doubles goes wrong in sub-groups of 32, so no kernel of the ocean may be built for those. */
class EmulatedFp64Test {
    private static final Pattern BUILT = Pattern.compile("Built (\\S+<.*F64.*>).*by the driver: (\\w+)");

    @DeviceTest
    void everyKernelOfDoublesRequiresSubGroupsBelow32(Device plain) {
        assumeTrue(plain.info().id().startsWith("levelzero:"), "only Intel's GPUs emulate FP64");
        assumeTrue(plain.info().fp64() != Fp64.NONE, "the device has no FP64");
        Map<String, String> sizes = new ConcurrentHashMap<>();
        Handler builds = new StreamHandler() {
            @Override
            public synchronized void publish(LogRecord record) {
                Matcher built = BUILT.matcher(record.getMessage());
                if (built.find()) {
                    sizes.put(built.group(1), built.group(2));
                }
            }
        };
        Logger logger = Logger.getLogger("dev.weft");
        Level before = logger.getLevel();
        logger.setLevel(Level.FINE);
        logger.addHandler(builds);
        try (Device device =
                Device.open(plain.info().id(), DeviceOptions.fromEnvironment().withFp64(Fp64.EMULATED))) {
            OceanTest.assertMatchesCpu(device, new F64(0));
        } finally {
            logger.removeHandler(builds);
            logger.setLevel(before);
        }
        for (String kernel : List.of(
                "Momentum.advance", "Projection.divergence", "Fourier.", "Projection.solve", "Projection.correct")) {
            assertTrue(sizes.keySet().stream().anyMatch(name -> name.startsWith(kernel)), kernel + " in " + sizes);
        }
        assertTrue(Set.of("8", "16").containsAll(sizes.values()), sizes::toString);
    }
}
