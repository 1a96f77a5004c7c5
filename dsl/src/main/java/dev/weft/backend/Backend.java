package dev.weft.backend;

import java.util.List;

/**
 * A family of devices, found by {@link java.util.ServiceLoader}. Declare it both in {@code module-info.java} and in
 * {@code META-INF/services}. Constructing one must not load a driver.
 */
public interface Backend {
    /** The lower-case start of its devices' ids: the whole id for {@code cpu}, up to the colon for {@code opencl:0}. */
    String name();

    /** The devices there are: none if there is no driver. */
    List<DeviceFacts> devices();

    /** Opens one of {@link #devices()}. The same device may be open several times at once. */
    DriverDevice open(DeviceFacts device);
}
