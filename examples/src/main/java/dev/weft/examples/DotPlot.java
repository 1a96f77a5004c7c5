package dev.weft.examples;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatTile;
import dev.weft.FloatView2;
import dev.weft.HalfArray;
import dev.weft.HalfTile;
import dev.weft.HalfView2;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.TileItem;
import java.util.Arrays;
import java.util.Random;

/** Tiles: a matrix product compares every window of one DNA sequence with every window of another. */
final class DotPlot {
    static final int WINDOW = 20;

    /** Windows of unrelated sequences seldom agree in more letters than this. */
    static final int CHANCE = 10;

    private static final String LETTERS = "ACGT";
    private static final int WIDTH = 4 * WINDOW;
    private static final int SIDE = 64;
    private static final int DEPTH = 32;

    private DotPlot() {}

    @Kernel
    static void compare(TileItem it, HalfView2 a, HalfView2 b, FloatView2 scores) {
        long row = (long) it.groupY() * SIDE;
        long column = (long) it.groupX() * SIDE;
        FloatTile matches = it.full(SIDE, SIDE, 0);
        for (long k = 0; k < a.extent(1); k += DEPTH) {
            HalfTile ofA = it.load(a, row, k, SIDE, DEPTH);
            HalfTile ofB = it.load(b, column, k, SIDE, DEPTH);
            matches = matches.mma(ofA, ofB.transposed());
        }
        it.store(scores, row, column, matches.map(count -> Math.max(count - CHANCE, 0)));
    }

    static int windows(String sequence) {
        return sequence.length() - WINDOW + 1;
    }

    /** A row for each window, with four numbers for each letter, of which one is 1. */
    private static float[] encode(String sequence) {
        float[] matrix = new float[windows(sequence) * WIDTH];
        for (int row = 0; row < windows(sequence); row++) {
            for (int i = 0; i < WINDOW; i++) {
                matrix[row * WIDTH + 4 * i + LETTERS.indexOf(sequence.charAt(row + i))] = 1;
            }
        }
        return matrix;
    }

    /** A row of scores for each window of the first sequence. Both have only A, C, G and T, and at least one window. */
    static float[] run(Device device, String first, String second) {
        int rows = windows(first);
        int columns = windows(second);
        try (HalfArray a = HalfArray.of(device, encode(first));
                HalfArray b = HalfArray.of(device, encode(second));
                FloatArray scores = FloatArray.allocate(device, (long) rows * columns)) {
            Range tiles = Range.ofGroups(Math.ceilDiv(columns, SIDE), Math.ceilDiv(rows, SIDE));
            DotPlotKernels.compare(
                    device, tiles, a.view(rows, WIDTH), b.view(columns, WIDTH), scores.view(rows, columns));
            return scores.toArray();
        }
    }

    static String randomSequence(Random random, int length) {
        StringBuilder letters = new StringBuilder();
        random.ints(length, 0, 4).forEach(letter -> letters.append(LETTERS.charAt(letter)));
        return letters.toString();
    }

    /** From white, for no more than chance, to black. */
    static Image picture(float[] scores, int rows, int columns) {
        int[] pixels = new int[scores.length];
        Arrays.setAll(pixels, i -> Image.OPAQUE | 0x010101 * (int) (255 - 255 * scores[i] / (WINDOW - CHANCE)));
        return new Image(columns, rows, pixels);
    }
}
