package dev.weft.examples;

import dev.weft.Device;
import dev.weft.examples.Mandelbrot.Picture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Random;

/** Runs every example on the best device, or the one in {@code WEFT_DEVICE}, and checks it against plain Java. */
final class Demo {
    private final Device device;
    private final Random random = new Random(1);

    Demo(Device device) {
        this.device = device;
    }

    public static void main(String[] args) throws IOException {
        try (Device device = Device.open()) {
            new Demo(device).run(1024, Path.of("mandelbrot.png"));
        }
    }

    /** The inputs have about {@code side * side} elements. */
    void run(int side, Path png) throws IOException {
        System.out.println(
                "Device: " + device.info().id() + " (" + device.info().name() + ")");
        saxpy(side * side);
        transpose(side + 7, side - 5);
        sum(side * side);
        histogram(side * side);
        matmul(side / 4 + 3);
        mandelbrot(Picture.ofWholeSet(side, side * 3 / 4), png);
    }

    private void saxpy(int length) {
        float[] x = PlainJava.randomFloats(random, length);
        float[] y = PlainJava.randomFloats(random, length);
        check("saxpy", length + " floats", PlainJava.saxpy(2.5f, x, y), Saxpy.run(device, 2.5f, x, y));
    }

    private void transpose(int rows, int columns) {
        float[] matrix = PlainJava.randomFloats(random, rows * columns);
        float[] transposed = Transpose.run(device, matrix, rows, columns);
        check("transpose", rows + " x " + columns, PlainJava.transpose(matrix, rows, columns), transposed);
    }

    private void sum(int length) {
        float[] dice = PlainJava.randomDice(random, length);
        float total = Sum.run(device, dice);
        check("sum", length + " dice make " + (long) total, PlainJava.sum(dice), total);
    }

    private void histogram(int length) {
        byte[] bytes = PlainJava.randomBytes(random, length);
        check("histogram", length + " bytes", PlainJava.histogram(bytes), Histogram.run(device, bytes));
    }

    private void matmul(int n) {
        float[] a = PlainJava.randomFloats(random, n * n);
        float[] b = PlainJava.randomFloats(random, n * n);
        check("matmul", n + " x " + n, PlainJava.matmul(a, b, n, n, n), Matmul.run(device, a, b, n, n, n));
    }

    private void mandelbrot(Picture picture, Path png) throws IOException {
        int[] pixels = Mandelbrot.run(device, picture);
        check("mandelbrot", picture.width() + " x " + picture.height(), PlainJava.mandelbrot(picture), pixels);
        Mandelbrot.writePng(picture, pixels, png);
        System.out.println("Wrote " + png.toAbsolutePath());
    }

    private static void check(String example, String input, Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual)) {
            throw new IllegalStateException(example + " differs from plain Java for " + input);
        }
        System.out.printf("  %-11s %-28s same bits as plain Java%n", example, input);
    }
}
