package dev.weft.test.stress;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.WorkItem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** One thread's random program. Each of its arrays has a twin in the heap, on which plain Java does the same. */
final class Worker {
    private static final int MAX_ARRAYS = 6;
    private static final int MAX_ITEMS = 2000;

    /** Long enough to cross to the device in several chunks. */
    private static final int LARGE = 1_200_000;

    private final Device device;
    private final Device neighbour;
    private final List<CommandQueue> sharedQueues;
    private final IntArray sharedCount;
    private final SplittableRandom random;
    private final List<Twin> twins = new ArrayList<>();
    private int counted;

    private static final class Twin {
        final IntArray array;
        final int[] expected;

        Twin(IntArray array, int[] expected) {
            this.array = array;
            this.expected = expected;
        }
    }

    Worker(
            Device device,
            Device neighbour,
            List<CommandQueue> sharedQueues,
            IntArray sharedCount,
            SplittableRandom random) {
        this.device = device;
        this.neighbour = neighbour;
        this.sharedQueues = sharedQueues;
        this.sharedCount = sharedCount;
        this.random = random;
    }

    @Kernel
    static void mix(WorkItem it, IntArray in, int salt, IntArray out) {
        out.set(it.index(), mixed(in.get(it.index()), salt, out.get(it.index())));
    }

    /** Depends on the order of the launches. */
    static int mixed(int in, int salt, int out) {
        return Integer.rotateLeft(out, 5) * 31 + (in ^ salt);
    }

    @Kernel
    static void count(WorkItem it, IntArray total) {
        total.atomicAdd(0, 1);
    }

    void step() {
        if (twins.size() < 2) {
            allocate();
            return;
        }
        Twin twin = pick();
        switch (random.nextInt(20)) {
            case 0, 1, 2 -> allocate();
            case 3, 4 -> check(twin);
            case 5, 6 -> copy(pick(), twin);
            case 7 -> fill(twin);
            case 8 -> upload(twin);
            case 9 -> visitNeighbour(twin);
            case 10 -> launchInOwnQueue(twin);
            case 11 -> sharedQueue().waitFor(sharedQueue().record());
            case 12 -> sharedQueue().record().toFuture().join();
            case 13 -> fault(twin);
            case 14 -> {
                WorkerKernels.count(sharedQueue(), Range.of(3), sharedCount);
                counted += 3;
            }
            default -> launch(sharedQueue(), pick(), twin);
        }
    }

    /** Checks every array, and returns what this worker added to the shared count. */
    int finish() {
        twins.forEach(Worker::check);
        return counted;
    }

    private Twin pick() {
        return twins.get(random.nextInt(twins.size()));
    }

    private CommandQueue sharedQueue() {
        return sharedQueues.get(random.nextInt(sharedQueues.size()));
    }

    private static void check(Twin twin) {
        assertArrayEquals(twin.expected, twin.array.toArray());
    }

    private void allocate() {
        if (twins.size() == MAX_ARRAYS) {
            discard(twins.remove(random.nextInt(MAX_ARRAYS)));
        }
        int length = 1 + random.nextInt(random.nextInt(40) == 0 ? LARGE : MAX_ITEMS);
        if (random.nextBoolean()) {
            twins.add(new Twin(IntArray.allocate(device, length), new int[length]));
        } else {
            int[] values = random.ints(length).toArray();
            twins.add(new Twin(IntArray.of(device, values), values));
        }
    }

    /** Closes or drops an array while a kernel is reading it, so that freeing it too early would spoil another. */
    private void discard(Twin twin) {
        check(twin);
        launch(sharedQueue(), twin, pick());
        if (random.nextBoolean()) {
            twin.array.close();
        }
    }

    private void launch(CommandQueue queue, Twin in, Twin out) {
        int length = Math.min(MAX_ITEMS, Math.min(in.expected.length, out.expected.length));
        int to = random.nextInt(out.expected.length - length + 1);
        int from = in.array == out.array ? to : random.nextInt(in.expected.length - length + 1);
        int salt = random.nextInt();
        WorkerKernels.mix(
                queue, Range.of(length), in.array.slice(from, from + length), salt, out.array.slice(to, to + length));
        for (int index = 0; index < length; index++) {
            out.expected[to + index] = mixed(in.expected[from + index], salt, out.expected[to + index]);
        }
    }

    private void launchInOwnQueue(Twin twin) {
        CommandQueue queue = device.newQueue();
        launch(queue, pick(), twin);
        if (random.nextBoolean()) {
            queue.close();
        }
    }

    private void copy(Twin source, Twin target) {
        int length = random.nextInt(Math.min(source.expected.length, target.expected.length) + 1);
        int from = random.nextInt(source.expected.length - length + 1);
        int to = random.nextInt(target.expected.length - length + 1);
        target.array.slice(to, to + length).copyFrom(source.array.slice(from, from + length));
        System.arraycopy(source.expected, from, target.expected, to, length);
    }

    private void fill(Twin twin) {
        int from = random.nextInt(twin.expected.length);
        int value = random.nextInt();
        twin.array.slice(from, twin.expected.length).fill(value);
        Arrays.fill(twin.expected, from, twin.expected.length, value);
    }

    private void upload(Twin twin) {
        int[] values = random.ints(random.nextInt(twin.expected.length)).toArray();
        twin.array.slice(0, values.length).copyFrom(values);
        System.arraycopy(values, 0, twin.expected, 0, values.length);
    }

    private void visitNeighbour(Twin twin) {
        try (IntArray there = IntArray.allocate(neighbour, twin.expected.length)) {
            there.copyFrom(twin.array);
            Twin visitor = new Twin(there, twin.expected);
            launch(neighbour.defaultQueue(), visitor, visitor);
            there.copyTo(twin.array);
        }
    }

    /** In a queue of its own, since any wait on a shared one could be the one to throw it. */
    private void fault(Twin twin) {
        int length = Math.min(MAX_ITEMS, twin.expected.length);
        try (CommandQueue queue = device.newQueue();
                IntArray tooShort = IntArray.allocate(device, length - 1)) {
            WorkerKernels.mix(queue, Range.of(length), twin.array, 0, tooShort);
            KernelException fault =
                    assertThrows(KernelException.class, random.nextBoolean() ? queue::synchronize : queue::close);
            assertEquals(length - 1, fault.workItem());
        }
    }
}
