package dev.weft.internal.device;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.ForeignKernel;
import dev.weft.LaunchPlan;
import dev.weft.LocalBytes;
import dev.weft.Range;
import dev.weft.internal.foreign.ArgumentCheck;
import dev.weft.internal.foreign.ForeignSignature.Passing;
import dev.weft.internal.kernel.ForeignFacts;
import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.internal.launch.PendingLaunch;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Launches a kernel from elsewhere, as a generated launcher does its own. */
public final class ForeignKernelHandle implements ForeignKernel {
    private final DeviceHandle device;
    private final ForeignFacts facts;

    /** There are several only where the arguments tell what the code does not: a typedef's size, or what is a pointer. */
    private final Map<List<Integer>, LoadedKernel> byValueBytes = new ConcurrentHashMap<>();

    ForeignKernelHandle(DeviceHandle device, ForeignFacts facts) {
        this.device = device;
        this.facts = facts;
    }

    @Override
    public void launch(Range range, Object... arguments) {
        launch(device.defaultQueue(), range, arguments);
    }

    @Override
    public void launch(CommandQueue queue, Range range, Object... arguments) {
        if (((QueueHandle) queue).device() != device) {
            throw new IllegalArgumentException(this + " was loaded for another Device, " + device
                    + ", than the queue's, which is " + queue.device() + ". Load it for that one too.");
        }
        List<Object> checked = ArgumentCheck.checked(facts.signature(), arguments);
        List<Integer> valueBytes = checked.stream()
                .map(argument -> argument instanceof byte[] value ? value.length : 0)
                .toList();
        PendingLaunch launch =
                QueueHandle.siteOf(queue).begin(byValueBytes.computeIfAbsent(valueBytes, facts::load), range);
        for (Object argument : checked) {
            switch (argument) {
                case DeviceArray array -> launch.array(array);
                case LocalBytes local -> launch.scalar(local.bytes());
                default -> addWords(launch, (byte[]) argument);
            }
        }
        launch.submit(null);
    }

    private static void addWords(PendingLaunch launch, byte[] value) {
        ByteBuffer words = ByteBuffer.wrap(Arrays.copyOf(value, Math.ceilDiv(value.length, Long.BYTES) * Long.BYTES))
                .order(LITTLE_ENDIAN);
        while (words.hasRemaining()) {
            launch.scalar(words.getLong());
        }
    }

    @Override
    public LaunchPlan plan(Range range) {
        List<Integer> valueBytes = facts.signature().parameters().stream()
                .map(parameter -> parameter.passing() == Passing.VALUE
                        ? (int) parameter.type().bytes()
                        : 0)
                .toList();
        return device.plan(byValueBytes.computeIfAbsent(valueBytes, facts::load), range);
    }

    @Override
    public String toString() {
        return facts.signature().name();
    }
}
