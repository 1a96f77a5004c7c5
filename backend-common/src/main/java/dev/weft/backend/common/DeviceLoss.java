package dev.weft.backend.common;

import dev.weft.DeviceException;
import dev.weft.DeviceInfo;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Whether an open device is lost, and the first cause, which every later call reports. Any thread may use it. */
public final class DeviceLoss {
    private final DeviceInfo device;
    private final String advice;
    private final AtomicReference<@Nullable DeviceException> first = new AtomicReference<>();

    /** The advice ends each message. */
    public DeviceLoss(DeviceInfo device, String advice) {
        this.device = device;
        this.advice = advice;
    }

    /** Takes the device for lost. */
    public void note(DeviceException cause) {
        first.compareAndSet(null, cause);
    }

    /** The same, and returns what to throw. */
    public DeviceException lose(DeviceException cause) {
        DeviceException earlier = first.compareAndExchange(null, cause);
        return lostBy(earlier == null ? cause : earlier);
    }

    public boolean isLost() {
        return first.get() != null;
    }

    public void requireUsable() {
        DeviceException cause = first.get();
        if (cause != null) {
            throw lostBy(cause);
        }
    }

    private DeviceException lostBy(DeviceException cause) {
        return new DeviceException(
                device + " is lost, with the contents of its arrays: " + cause.getMessage() + " " + advice, cause);
    }
}
