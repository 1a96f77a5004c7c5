package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;

import dev.weft.ByteArray;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.WorkItem;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;
import java.util.stream.IntStream;

/** Walks of a graph and of a tree. */
final class Searches {
    private static final int FANOUT = 16;

    private Searches() {}

    /** A level of a breadth-first search: nodes at that depth mark their unvisited neighbours. */
    @Kernel
    static void bfs(WorkItem it, int level, IntArray starts, IntArray edges, ByteArray depths, ByteArray next) {
        long node = it.index();
        if (depths.get(node) == level) {
            for (int e = starts.get(node); e < starts.get(node + 1); e++) {
                int neighbour = edges.get(e);
                if (depths.get(neighbour) < 0) {
                    next.set(neighbour, (byte) 1);
                }
            }
        }
    }

    static Case bfs(Sizes sizes) {
        int n = sizes.pick(700, 1 << 20, 1 << 23);
        int level = 1;
        int[] starts = RandomData.starts(1, n, 1, 11);
        int[] edges = RandomData.ints(2, starts[n], 0, n);
        byte[] depths = RandomData.bytes(3, n, -2, level + 1);
        byte[] next = new byte[n];
        return new Case(Grid.items(n), level, in(starts), in(edges), in(depths), out(next)).inJava(n, (from, to) -> {
            for (int node = from; node < to; node++) {
                for (int e = starts[node]; depths[node] == level && e < starts[node + 1]; e++) {
                    if (depths[edges[e]] < 0) {
                        next[edges[e]] = 1;
                    }
                }
            }
        });
    }

    /** Looks keys up in a full B+ tree, which is stored a level at a time. An absent key gives -1. */
    @Kernel
    static void treeSearch(WorkItem it, int height, IntArray keys, IntArray queries, IntArray positions) {
        int query = queries.get(it.index());
        int node = 0;
        int entry = 0;
        for (int level = 0; level < height; level++) {
            entry = node * FANOUT;
            int end = entry + FANOUT - 1;
            while (entry < end && keys.get(entry + 1) <= query) {
                entry++;
            }
            node = entry + 1;
        }
        positions.set(it.index(), keys.get(entry) == query ? entry : -1);
    }

    static Case treeSearch(Sizes sizes) {
        int n = sizes.pick(500, 1 << 19, 1 << 22);
        int height = sizes.pick(2, 4, 5);
        int leaves = Math.powExact(FANOUT, height);
        int[] sorted = RandomData.starts(1, leaves - 1, 1, 3);
        int[] keys = IntStream.iterate(leaves / FANOUT, step -> step > 0, step -> step / FANOUT)
                .flatMap(step -> IntStream.range(0, leaves / step).map(i -> sorted[i * step]))
                .toArray();
        int[] queries = RandomData.ints(2, n, 0, sorted[leaves - 1]);
        int[] positions = new int[n];
        return new Case(Grid.items(n), height, in(keys), in(queries), out(positions)).inJava(n, i -> {
            int entry = -1;
            for (int level = 0; level < height; level++) {
                entry = (entry + 1) * FANOUT;
                for (int slot = 1; slot < FANOUT && keys[entry + 1] <= queries[i]; slot++) {
                    entry++;
                }
            }
            positions[i] = keys[entry] == queries[i] ? entry : -1;
        });
    }
}
