package dev.weft.backend;

import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import java.util.List;

/**
 * A family of devices, found by {@link java.util.ServiceLoader}. Declare it both in {@code module-info.java} and in
 * {@code META-INF/services}. Constructing one must not load a driver.
 */
public interface Backend {
    /** The lower-case start of its devices' ids: the whole id for {@code cpu}, up to the colon for {@code opencl:0}. */
    String name();

    /**
     * Of two back ends that list the same GPU, {@code Device.open()} takes the one with the greater preference. That one is
     * asked for its devices later.
     */
    default int preference() {
        return 0;
    }

    /** The devices there are, each made by a {@link DeviceBuilder}: none if there is no driver. */
    List<? extends DeviceInfo> devices(DeviceOptions options);

    /** Why {@link #devices} gave none, and what to install, in a sentence or two. */
    default String whyNoDevices(DeviceOptions options) {
        return "Its driver is missing or found no hardware.";
    }

    /**
     * Opens a device. The same one may be open several times at once, with different options.
     *
     * @param device one of {@link #devices}, with the options' policies and FP64 verdict applied
     */
    DriverDevice open(DeviceInfo device, DeviceOptions options);
}
