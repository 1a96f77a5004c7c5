package dev.weft.examples;

import dev.weft.examples.Mandelbrot.Picture;
import java.util.Random;

/** Inputs for the examples, and the same computations as plain loops. A device must match them bit for bit. */
final class PlainJava {
    private PlainJava() {}

    static float[] randomFloats(Random random, int length) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextFloat(-1, 1);
        }
        return values;
    }

    /** Small whole numbers, whose sum does not depend on the order of the additions. */
    static float[] randomDice(Random random, int length) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = (float) random.nextInt(1, 7);
        }
        return values;
    }

    static byte[] randomBytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static float[] saxpy(float a, float[] x, float[] y) {
        float[] result = new float[x.length];
        for (int i = 0; i < x.length; i++) {
            result[i] = a * x[i] + y[i];
        }
        return result;
    }

    static float[] transpose(float[] matrix, int rows, int columns) {
        float[] result = new float[matrix.length];
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < columns; column++) {
                result[column * rows + row] = matrix[row * columns + column];
            }
        }
        return result;
    }

    static float sum(float[] values) {
        float total = 0;
        for (float value : values) {
            total += value;
        }
        return total;
    }

    static int[] histogram(byte[] bytes) {
        int[] counts = new int[Histogram.BINS];
        for (byte value : bytes) {
            counts[Byte.toUnsignedInt(value)]++;
        }
        return counts;
    }

    static float[] matmul(float[] a, float[] b, int rows, int depth, int columns) {
        float[] c = new float[rows * columns];
        for (int i = 0; i < rows; i++) {
            for (int k = 0; k < depth; k++) {
                for (int j = 0; j < columns; j++) {
                    c[i * columns + j] = Math.fma(a[i * depth + k], b[k * columns + j], c[i * columns + j]);
                }
            }
        }
        return c;
    }

    static int[] mandelbrot(Picture picture) {
        int[] pixels = new int[picture.width() * picture.height()];
        for (int y = 0; y < picture.height(); y++) {
            for (int x = 0; x < picture.width(); x++) {
                pixels[y * picture.width() + x] = Mandelbrot.colorAt(picture.pointAt(x, y));
            }
        }
        return pixels;
    }
}
