package dev.weft.test.levelzero;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.weft.DeviceOptions;
import dev.weft.backend.Backend;
import dev.weft.backend.Buffer;
import dev.weft.backend.BufferShape;
import dev.weft.backend.Carrier;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.Gate;
import dev.weft.backend.Marker;
import dev.weft.backend.levelzero.LevelZeroBackend;
import dev.weft.internal.driver.DeviceFacts;

/** A device below the run time, which would never free what is in use. One of its queues has a copy in flight. */
final class BareDevice {
    static final int VALUE = 42;

    final DriverDevice driver;
    final DriverQueue queue;
    final Buffer source;
    final Gate gate;

    private final Buffer target;

    BareDevice(Profile profile, DeviceOptions options) {
        driver = open(new LevelZeroBackend(), profile, options);
        queue = driver.newQueue();
        source = allocate();
        target = driver.allocateStaging(Integer.BYTES);
        gate = queue.gate();
        queue.fill(source, 0, Integer.BYTES, VALUE, Integer.BYTES);
        queue.copy(source, 0, target, 0, Integer.BYTES);
    }

    static DriverDevice open(Backend backend, Profile profile, DeviceOptions options) {
        String id = profile.id();
        DeviceFacts facts = (DeviceFacts) backend.devices(options).stream()
                .filter(device -> device.id().equals(id))
                .findFirst()
                .orElseThrow();
        return backend.open(facts.under(options), options);
    }

    Buffer allocate() {
        return driver.allocate(new BufferShape(Carrier.INT, Integer.BYTES, 1));
    }

    /** What the copy has delivered. It fails if the context can no longer do work. */
    int delivered() {
        DriverQueue other = driver.newQueue();
        try {
            Marker marker = other.mark(false);
            marker.await();
            marker.close();
        } finally {
            other.close(); // Or its worker could start after the context has been freed.
        }
        return target.hostMemory().get(JAVA_INT, 0);
    }

    /** The test has closed the source and the queue. The driver aborts if anything else is left. */
    void close() {
        target.close();
        driver.close();
    }
}
