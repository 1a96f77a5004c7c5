package dev.weft.test.levelzero;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import java.util.logging.Level;
import java.util.logging.Logger;

/** A kernel for each outcome of negotiation, and a program that has a device build them. */
final class Prebuilt {
    private static final Logger LOGGER = Logger.getLogger("dev.weft");

    private Prebuilt() {}

    @Kernel
    static void divide(WorkItem it, FloatArray x) {
        x.set(it.x(), 3 / x.get(it.x()));
    }

    @Kernel
    static void doubles(GroupItem it, FloatArray x) {
        x.set(0, (float) (it.subGroup().shuffleXor(x.get(1), 1) * 0.1));
    }

    @Kernel(subGroupSize = 16, fastMath = true)
    static void sixteen(WorkItem it, FloatArray x) {
        x.atomicAdd(0, 1);
    }

    /** Prints where each kernel came from, and the sub-group sizes that the driver reports. */
    public static void main(String[] args) {
        LOGGER.setLevel(Level.FINE);
        LOGGER.setFilter(entry -> {
            if (entry.getMessage().contains("Prebuilt.")) {
                String mark = entry.getLevel().equals(Level.WARNING) ? "WARNING " : "";
                System.out.println(
                        mark + entry.getMessage().replaceAll("Built (\\S+).*by the driver: ", "$1 requires "));
            }
            return false;
        });
        try (Device device = Device.open("levelzero:0")) {
            FloatArray x = FloatArray.allocate(device, 3);
            PrebuiltKernels.divide(device, Range.of(1), x);
            PrebuiltKernels.doubles(device, Range.of(1, 1), x);
            PrebuiltKernels.sixteen(device, Range.ofGroups(1), x);
            device.synchronize();
            System.out.println("Lanes: "
                    + PrebuiltKernels.doublesPlan(device, Range.of(1, 1)).actualSubGroupSize() + " and "
                    + PrebuiltKernels.sixteenPlan(device).actualSubGroupSize());
        }
    }
}
