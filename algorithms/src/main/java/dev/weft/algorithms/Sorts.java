package dev.weft.algorithms;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Specialized;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.scratch.Scratch;
import dev.weft.algorithms.internal.sort.Keys;
import java.util.List;

/**
 * Stable sorts of all eight element types, in either direction, by the elements or by a function. Queues, waiting
 * and refusals are as for {@link Algorithms}.
 */
public final class Sorts {
    private Sorts() {}

    /** Sorts in place. */
    public static <N extends Num<N>> void sort(NumArray<N> x, Direction direction) {
        sort(x.device().defaultQueue(), x, direction);
    }

    /** Sorts in place. Runs on the given queue. */
    public static <N extends Num<N>> void sort(CommandQueue queue, NumArray<N> x, Direction direction) {
        Keys.sort(new Arguments("sort", queue).array("x", x), x, direction.descends());
    }

    /** Sorts the keys in place, and moves the values with them. The two may not overlap. */
    public static <K extends Num<K>, V extends Num<V>> void sortByKey(
            NumArray<K> keys, NumArray<V> values, Direction direction) {
        sortByKey(keys.device().defaultQueue(), keys, values, direction);
    }

    /** Sorts the keys in place, and moves the values with them. The two may not overlap. Runs on the given queue. */
    public static <K extends Num<K>, V extends Num<V>> void sortByKey(
            CommandQueue queue, NumArray<K> keys, NumArray<V> values, Direction direction) {
        new Arguments("sortByKey", queue)
                .array("keys", keys)
                .array("values", values, keys.length())
                .apart("values", values, "keys", keys);
        Keys.sortByKey(queue, keys, values, direction.descends());
    }

    /** Gives the positions of the elements in sorted order. */
    public static <N extends Num<N>> LongArray argSort(NumArray<N> x, Direction direction) {
        return argSort(x.device().defaultQueue(), x, direction);
    }

    /** Gives the positions of the elements in sorted order. Runs on the given queue. */
    public static <N extends Num<N>> LongArray argSort(CommandQueue queue, NumArray<N> x, Direction direction) {
        new Arguments("argSort", queue).array("x", x);
        return order(queue, x, direction);
    }

    /**
     * Sorts in place by the key of each index, which may read {@code x}. {@code like} is any number of the keys' type.
     */
    public static <K extends Num<K>, V extends Num<V>> void sortBy(
            NumArray<V> x, Specialized<Mapping<K>> key, K like, Direction direction) {
        sortBy(x.device().defaultQueue(), x, key, like, direction);
    }

    /**
     * Sorts in place by the key of each index, which may read {@code x}. {@code like} is any number of the keys' type.
     * Runs on the given queue.
     */
    public static <K extends Num<K>, V extends Num<V>> void sortBy(
            CommandQueue queue, NumArray<V> x, Specialized<Mapping<K>> key, K like, Direction direction) {
        new Arguments("sortBy", queue).array("x", x);
        try (Scratch scratch = new Scratch(queue)) {
            NumArray<K> keys = scratch.take(like, x.length());
            Maps.map(queue, key, keys);
            Keys.sortBy(queue, keys, direction.descends(), List.of(x));
        }
    }

    /**
     * Gives the indices below {@code length} in the order of their keys. {@code like} is any number of the keys' type.
     */
    public static <K extends Num<K>> LongArray argSortBy(
            Device device, long length, Specialized<Mapping<K>> key, K like, Direction direction) {
        return argSortBy(device.defaultQueue(), length, key, like, direction);
    }

    /**
     * Gives the indices below {@code length} in the order of their keys. {@code like} is any number of the keys' type.
     * Runs on the given queue.
     */
    public static <K extends Num<K>> LongArray argSortBy(
            CommandQueue queue, long length, Specialized<Mapping<K>> key, K like, Direction direction) {
        new Arguments("argSortBy", queue).notNegative("length", length);
        try (Scratch scratch = new Scratch(queue)) {
            NumArray<K> keys = scratch.take(like, length);
            Maps.map(queue, key, keys);
            return order(queue, keys, direction);
        }
    }

    private static <N extends Num<N>> LongArray order(CommandQueue queue, NumArray<N> keys, Direction direction) {
        LongArray order = LongArray.allocate(queue.device(), keys.length());
        Keys.order(queue, keys, direction.descends(), order);
        return order;
    }
}
