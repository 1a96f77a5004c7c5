package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.Fp64;

/** Skips a test, with the reason, on a device that reports that it cannot run it. */
final class Needs {
    private Needs() {}

    static void fp64(Device device) {
        assumeTrue(device.info().fp64() != Fp64.NONE, "the device has no FP64");
    }

    static void exactFloats(Device device) {
        assumeTrue(device.info().hasExactFloats(), "the device flushes subnormals");
    }

    static void int64Atomics(Device device) {
        assumeTrue(device.info().hasInt64Atomics(), "the device has no 64-bit atomics");
    }

    static void progress(Device device) {
        assumeTrue(device.info().guaranteesProgress(), "groups may not wait for each other on this device");
    }

    static void compiledKernels(Device device, String why) {
        assumeFalse(callsTheMethod(device), "reference calls the kernel's own method, " + why);
    }

    static boolean callsTheMethod(Device device) {
        return device.info().id().equals("reference");
    }
}
