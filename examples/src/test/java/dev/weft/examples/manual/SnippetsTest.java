package dev.weft.examples.manual;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceEvent;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The manual's snippets that are not taken from other tests. */
class SnippetsTest {
    @AutoClose
    private final Device cpu = Device.open("cpu");

    @DeviceTest
    void saxpy(Device device) {
        FloatArray x = FloatArray.of(device, new float[] {1, 2, 3});
        FloatArray y = FloatArray.allocate(device, 3);
        BlasKernels.saxpy(device, Range.of(3), 2f, x, y);
        assertArrayEquals(new float[] {2, 4, 6}, y.toArray());
    }

    @Kernel(groupSize = 4)
    static void takeATask(GroupItem it, int count, IntArray next, IntArray visits) {
        int task = 0;
        if (it.localIndex() == 0) task = next.atomicAdd(0, 1);
        task = it.broadcast(task, 0);
        if (task >= count) return;
        it.barrier();
        visits.atomicAdd(task, 1);
    }

    @Test
    void aBroadcastValueIsUniform() {
        IntArray visits = IntArray.allocate(cpu, 2);
        SnippetsTestKernels.takeATask(cpu, Range.ofGroups(3), 2, IntArray.allocate(cpu, 1), visits);
        assertArrayEquals(new int[] {4, 4}, visits.toArray());
    }

    /** Only compiled: the conformance suite tests what it prints. */
    @Kernel
    static void print(WorkItem it, float sum) {
        if (it.index() < 4) it.printf("item %d has %.3f%n", it.index(), sum);
    }

    private final CompletableFuture<float[]> used = new CompletableFuture<>();

    private void use(float[] result) {
        used.complete(result);
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored")
    void events() throws Exception {
        CommandQueue queue = cpu.newQueue();
        CommandQueue other = cpu.newQueue();
        Range range = Range.of(1);
        FloatArray x = FloatArray.of(cpu, new float[] {3});
        FloatArray y = FloatArray.allocate(cpu, 1);

        DeviceEvent start = queue.record();
        BlasKernels.saxpy(queue, range, 2f, x, y);
        DeviceEvent end = queue.record();

        other.waitFor(end);
        end.toFuture().thenRun(() -> use(y.toArray()));
        Duration time = end.elapsedSince(start);

        assertFalse(time.isNegative());
        assertArrayEquals(new float[] {6}, used.get(1, TimeUnit.MINUTES));
    }

    @Test
    void launchingAgainAfterAFault() {
        CommandQueue queue = cpu.newQueue();
        Range range = Range.of(1);
        Range tooLong = Range.of(2);
        float[] saved = {1};
        FloatArray x = FloatArray.of(cpu, new float[] {3});
        FloatArray y = FloatArray.of(cpu, saved);

        try {
            BlasKernels.saxpy(queue, tooLong, 2f, x, y);
            queue.synchronize();
        } catch (KernelException fault) {
            y.copyFrom(saved);
            BlasKernels.saxpy(queue, range, 2f, x, y);
        }

        assertArrayEquals(new float[] {7}, y.toArray());
    }
}
