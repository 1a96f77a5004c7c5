package dev.weft.internal.kernel;

import dev.weft.DeviceInfo;
import dev.weft.Fp64;
import dev.weft.SubGroup;
import dev.weft.UnsupportedKernelException;
import dev.weft.backend.KernelFacts;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.kernel.DescribedKernel.AssumedWidth;
import dev.weft.spi.KernelDescription.Feature;
import java.util.List;
import java.util.OptionalInt;
import java.util.TreeSet;

/**
 * Which sub-group size to request of a driver, and why.
 *
 * @param risky whether the kernel demands a size that is known to be miscompiled on this device
 */
public record Negotiation(OptionalInt size, String reason, boolean risky) {
    /** The widest size that most GPUs offer, and the one at which Intel's compiler gets emulated FP64 wrong. */
    private static final int WIDE = 32;

    /** Some sizes are on offer only to Weft's OpenCL C. Its SPIR-V then has one lane, and code from elsewhere what the hardware has. */
    public static Negotiation of(LoadedKernel kernel, DeviceFacts device) {
        boolean getsAll =
                !device.languages().subGroupsNeedSource() || kernel.targets().contains("opencl-c");
        return of(kernel.facts(), getsAll ? device : device.offering(kernel.isForeign() ? List.of() : List.of(1)));
    }

    static Negotiation of(KernelFacts kernel, DeviceInfo device) {
        List<Integer> offered = device.subGroupSizes();
        int demanded = kernel.subGroupSize();
        if (demanded != SubGroup.NEGOTIATED && demanded != SubGroup.DRIVER_CHOICE && !offered.contains(demanded)) {
            throw new UnsupportedKernelException(kernel.name() + " (" + kernel.declaredAt()
                    + ") demands sub-groups of " + demanded + ", but " + device + " offers "
                    + (offered.isEmpty() ? "no choice of size" : "only " + offered) + ".");
        }
        return of(kernel, offered, device.fp64() == Fp64.EMULATED);
    }

    /** A pure function. The first rule that fits wins. */
    static Negotiation of(KernelFacts kernel, List<Integer> offered, boolean emulatesFp64) {
        int demanded = kernel.subGroupSize();
        boolean emulated = kernel.uses(Feature.FP64) && emulatesFp64;
        if (demanded == SubGroup.DRIVER_CHOICE) {
            return unrequested("the kernel leaves the sub-group size to the driver");
        }
        if (demanded != SubGroup.NEGOTIATED) {
            return new Negotiation(
                    OptionalInt.of(demanded),
                    "the kernel demands sub-groups of " + demanded,
                    emulated && demanded == WIDE);
        }
        AssumedWidth assumed = ((DescribedKernel) kernel).assumedWidth();
        if (assumed != null) {
            List<Integer> fitting = offered.stream()
                    .filter(size -> assumed.allows(size, Integer.MAX_VALUE) && !(emulated && size == WIDE))
                    .toList();
            if (!fitting.isEmpty()) {
                return new Negotiation(
                        OptionalInt.of(usual(fitting)),
                        "the kernel assumes sub-groups of " + assumed + " lanes at " + assumed.at(),
                        false);
            }
        }
        // Requesting nothing would not be safe here: some drivers then pick 32 themselves.
        OptionalInt narrow = largestUpTo(WIDE - 1, offered);
        if (emulated && narrow.isPresent()) {
            return new Negotiation(
                    narrow, "the kernel uses double, and emulated FP64 is not safe in sub-groups of 32", false);
        }
        if (!kernel.uses(Feature.SUB_GROUPS)) {
            return unrequested("the kernel does not depend on the sub-group size");
        }
        if (offered.isEmpty()) {
            return unrequested("the device offers no choice of sub-group size");
        }
        return new Negotiation(OptionalInt.of(usual(offered)), "the kernel uses sub-group or group operations", false);
    }

    /** The size that a build is likeliest to have. */
    public int expectedSize(DeviceInfo device) {
        if (size.isPresent()) {
            return size.getAsInt();
        }
        return device.subGroupSizes().isEmpty() ? 1 : usual(device.subGroupSizes());
    }

    /** Refuses a launch whose sub-groups are not those that the kernel assumes. Only a build shows a driver's choice. */
    public void requireAssumedWidth(KernelFacts kernel, DeviceInfo device, int actual, int items) {
        AssumedWidth assumed = ((DescribedKernel) kernel).assumedWidth();
        if (assumed == null || assumed.allows(actual, items)) {
            return;
        }
        List<Integer> offered = device.subGroupSizes();
        boolean hasOne = offered.stream().anyMatch(other -> assumed.allows(other, items));
        String cause = hasOne
                ? "because " + reason
                : offered.isEmpty() ? "and offers no choice" : "and offers only " + offered;
        throw new UnsupportedKernelException(
                kernel.name() + " assumes sub-groups of " + assumed + " lanes at " + assumed.at()
                        + ", but " + device + " gives it " + actual + ", " + cause
                        + ". Write the kernel in terms of subGroup().size(), or use reduce or a scan, which work at any size"
                        + (hasOne ? "; or demand a size with @Kernel(subGroupSize)." : "."));
    }

    private static int usual(List<Integer> sizes) {
        return largestUpTo(WIDE, sizes).orElse(sizes.getFirst());
    }

    private static Negotiation unrequested(String reason) {
        return new Negotiation(OptionalInt.empty(), reason, false);
    }

    private static OptionalInt largestUpTo(int limit, List<Integer> sizes) {
        Integer largest = new TreeSet<>(sizes).floor(limit);
        return largest == null ? OptionalInt.empty() : OptionalInt.of(largest);
    }
}
