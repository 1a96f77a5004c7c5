package dev.weft.internal.device;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.backend.Dispatch;
import dev.weft.spi.KernelCode;
import dev.weft.spi.KernelDescription.Fault;
import dev.weft.spi.KernelDescription.Use;
import dev.weft.spi.Launch;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Tests that decide when the device makes progress. Each must leave no fault unseen and no handle open. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class OnFakeDevice {
    static final KernelCode READ_AND_WRITE = new FakeKernel(kernel -> {
        kernel.array("in", 0, Use.READ);
        kernel.array("out", 0, Use.WRITE);
        kernel.fault(Fault.INDEX, "out", "Foo.java", 12);
    });
    private static final KernelCode NO_ARGUMENTS = new FakeKernel(_ -> {});

    final FakeDriver driver = new FakeDriver();
    final Device device = driver.open();
    final CommandQueue queue = device.defaultQueue();
    final CompletableFuture<Void> gate = new CompletableFuture<>();

    @AfterEach
    void freesEverything() {
        gate.complete(null);
        device.close();
        assertEquals(0, driver.openHandles.get());
    }

    void launch(KernelCode kernel, CommandQueue on, Consumer<Dispatch> body, DeviceArray... arrays) {
        driver.body = body;
        Launch launch = Launch.begin(kernel, on, Range.of(1));
        for (DeviceArray array : arrays) {
            launch.array(array);
        }
        launch.submit(null);
    }

    /** Holds a queue until the gate is completed. */
    void stall(CommandQueue on) {
        launch(NO_ARGUMENTS, on, _ -> gate.join());
    }

    /** {@code out[0] = in[0] + 1}. */
    void increment(CommandQueue on, IntArray in, IntArray out) {
        launch(
                READ_AND_WRITE,
                on,
                launch -> FakeDriver.contents(launch.buffer(1))
                        .set(
                                JAVA_INT_UNALIGNED,
                                0,
                                FakeDriver.contents(launch.buffer(0)).get(JAVA_INT_UNALIGNED, 0) + 1),
                in,
                out);
    }

    IntArray cell(int value) {
        return IntArray.of(device, new int[] {value});
    }

    /** Collects garbage until the condition holds, or the test times out. */
    static void eventually(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            System.gc();
            Thread.sleep(5);
        }
    }
}
