package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;

import dev.weft.ByteArray;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.WorkItem;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;
import java.util.Arrays;

/** Tables of best scores and shortest paths. */
final class DynamicPrograms {
    private static final int LENGTH = 32;
    private static final int LETTERS = 20;

    private DynamicPrograms() {}

    /** The Needleman-Wunsch score of each read against one reference, with a row of the table in a private array. */
    @Kernel
    static void alignment(
            WorkItem it, int gap, ByteArray reads, ByteArray reference, IntArray similarity, IntArray scores) {
        int[] row = new int[LENGTH + 1];
        for (int j = 0; j <= LENGTH; j++) {
            row[j] = -gap * j;
        }
        for (int i = 0; i < LENGTH; i++) {
            int letter = reads.get(i * it.size() + it.index());
            int diagonal = row[0];
            row[0] -= gap;
            for (int j = 1; j <= LENGTH; j++) {
                int matched = diagonal + similarity.get(letter * LETTERS + reference.get(j - 1));
                diagonal = row[j];
                row[j] = Math.max(matched, Math.max(row[j], row[j - 1]) - gap);
            }
        }
        scores.set(it.index(), row[LENGTH]);
    }

    static Case alignment(Sizes sizes) {
        int n = sizes.pick(70, 1 << 15, 1 << 19);
        int gap = 3;
        byte[] reads = RandomData.bytes(1, LENGTH * n, 0, LETTERS);
        byte[] reference = RandomData.bytes(2, LENGTH, 0, LETTERS);
        int[] similarity = RandomData.ints(3, LETTERS * LETTERS, -4, 8);
        int[] scores = new int[n];
        return new Case(Grid.items(n), gap, in(reads), in(reference), in(similarity), out(scores)).inJava(n, read -> {
            int[] row = new int[LENGTH + 1];
            Arrays.setAll(row, j -> -gap * j);
            for (int i = 0; i < LENGTH; i++) {
                int letter = reads[i * n + read];
                int diagonal = row[0];
                row[0] -= gap;
                for (int j = 0; j < LENGTH; j++) {
                    int matched = diagonal + similarity[letter * LETTERS + reference[j]];
                    diagonal = row[j + 1];
                    row[j + 1] = Math.max(matched, Math.max(diagonal, row[j]) - gap);
                }
            }
            scores[read] = row[LENGTH];
        });
    }

    /** Lets every path go by way of node {@code k}. */
    @Kernel
    static void floydWarshall(WorkItem it, int k, IntArray paths, IntArray next) {
        int n = it.sizeX();
        int i = it.y();
        int j = it.x();
        next.set(i * n + j, Math.min(paths.get(i * n + j), paths.get(i * n + k) + paths.get(k * n + j)));
    }

    static Case floydWarshall(Sizes sizes) {
        int n = sizes.pick(45, 2000, 6400);
        int k = n / 3;
        int[] paths = RandomData.ints(1, n * n, 1, 1000);
        int[] next = new int[n * n];
        return new Case(Grid.items(n, n), k, in(paths), out(next)).inJava(n, i -> {
            for (int j = 0; j < n; j++) {
                next[i * n + j] = Math.min(paths[i * n + j], paths[i * n + k] + paths[k * n + j]);
            }
        });
    }
}
