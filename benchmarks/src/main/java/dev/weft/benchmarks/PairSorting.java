package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.algorithms.Algorithms;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** {@link Algorithms#sortByKey} of random ints, each with its position as its value. Timed as {@link Sorting} is. */
final class PairSorting implements Problem {
    final int[] keys;
    final int[] values;

    PairSorting(int n) {
        keys = RandomData.ints(25, n, Integer.MIN_VALUE, Integer.MAX_VALUE);
        values = IntStream.range(0, n).toArray();
    }

    @Override
    public Work work() {
        return new Work(1e-6 * keys.length, "M pairs/s");
    }

    @Override
    public Expected expected() {
        long[] pairs = new long[keys.length];
        Arrays.parallelSetAll(pairs, i -> (long) keys[i] << Integer.SIZE | values[i]);
        Arrays.parallelSort(pairs);
        return Expected.exactly(
                Arrays.stream(pairs)
                        .mapToInt(pair -> (int) (pair >> Integer.SIZE))
                        .toArray(),
                Arrays.stream(pairs).mapToInt(pair -> (int) pair).toArray());
    }

    @Override
    public List<Contender> onWeft(Device device) {
        IntArray unsortedKeys = IntArray.of(device, keys);
        IntArray unsortedValues = IntArray.of(device, values);
        IntArray k = IntArray.allocate(device, keys.length);
        IntArray v = IntArray.allocate(device, keys.length);
        Runnable restore = () -> {
            k.copyFrom(unsortedKeys);
            v.copyFrom(unsortedValues);
            device.synchronize();
        };
        Contender sort =
                Contender.weft("sort of pairs", device, () -> Algorithms.sortByKey(k, v), Output.of(k), Output.of(v));
        return List.of(Sorting.oneAtATime(restore, sort));
    }
}
