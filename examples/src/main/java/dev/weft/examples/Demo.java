package dev.weft.examples;

import dev.weft.Device;
import dev.weft.examples.Mandelbrot.Picture;
import dev.weft.examples.MonteCarlo.Call;
import dev.weft.examples.NBody.Body;
import dev.weft.examples.Pendulums.Pendulum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;

/** Runs every example on the best device, or the one in {@code WEFT_DEVICE}, and checks it against plain Java. */
final class Demo {
    private final Device device;
    private final Random random = new Random(1);

    Demo(Device device) {
        this.device = device;
    }

    public static void main(String[] args) throws IOException {
        try (Device device = Device.open()) {
            new Demo(device).run(1024, Path.of("pictures"));
        }
    }

    /** The inputs have about {@code side * side} elements. */
    void run(int side, Path pictures) throws IOException {
        Files.createDirectories(pictures);
        System.out.println(
                "Device: " + device.info().id() + " (" + device.info().name() + ")");
        saxpy(side * side);
        transpose(side + 7, side - 5);
        sum(side * side);
        histogram(side * side);
        matmul(side / 4 + 3);
        mandelbrot(Picture.ofWholeSet(side, side * 3 / 4), pictures.resolve("mandelbrot.png"));
        nBody(side);
        heat(side / 4, pictures.resolve("heat.png"));
        blur(Blur.cloth().crop(side / 2, side / 2), pictures.resolve("blur.png"));
        monteCarlo((long) side * side);
        conjugateGradients(side / 16);
        if (device.info().hasExactFloats()) {
            pendulums(side * side / 100);
        }
        System.out.println("Wrote mandelbrot.png, heat.png and blur.png in " + pictures.toAbsolutePath());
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
        Mandelbrot.image(picture, pixels).writePng(png);
    }

    private void nBody(int count) {
        Body[] cloud = NBody.cloud(random, count);
        check(
                "n-body",
                count + " bodies, 4 steps",
                NBody.inPlainJava(cloud, 0.01f, 4),
                NBody.run(device, cloud, 0.01f, 4));
    }

    private void heat(int side, Path png) throws IOException {
        float[] start = Heat.ringAndDisc(side);
        int steps = side * side / 40;
        List<float[]> frames = Heat.run(device, start, side, 0, steps / 16, steps / 4, steps);
        check(
                "heat",
                side + " x " + side + ", " + steps + " steps",
                Heat.inPlainJava(start, side, steps),
                frames.getLast());
        Image.sideBySide(frames.stream().map(frame -> Heat.picture(frame, side)).toList())
                .writePng(png);
    }

    private void blur(Image sharp, Path png) throws IOException {
        Image blurred = Blur.run(device, sharp);
        check("blur", sharp.width() + " x " + sharp.height(), Blur.inPlainJava(sharp), blurred.pixels());
        Image.sideBySide(List.of(sharp, blurred)).writePng(png);
    }

    private void monteCarlo(long paths) {
        Call call = new Call(100, 105, 1, 0.05f, 0.2f);
        double price = MonteCarlo.run(device, call, 1, paths).price();
        String result = String.format(Locale.ROOT, "%.3f; the formula gives %.3f", price, call.exactPrice());
        checkClose(
                "option",
                result,
                Math.abs(price - MonteCarlo.inPlainJava(call, 1, paths).price()));
    }

    /** Plain Java makes the right-hand side from a known solution, which the device must find. */
    private void conjugateGradients(int side) {
        SparseMatrix matrix = SparseMatrix.poisson(side);
        float[] solution = PlainJava.randomFloats(random, side * side);
        float[] found = ConjugateGradients.run(device, matrix, matrix.times(solution));
        double error = IntStream.range(0, found.length)
                .mapToDouble(i -> Math.abs(found[i] - solution[i]))
                .max()
                .orElseThrow();
        checkClose("sparse solve", found.length + " unknowns", error);
    }

    private void pendulums(int steps) {
        Pendulum[] start = Pendulums.fannedOut();
        Pendulum[] end = Pendulums.run(device, start, steps);
        String result = String.format(Locale.ROOT, "%d steps, checksum %08x", steps, Pendulums.checksum(end));
        check("pendulums", result, Pendulums.inPlainJava(start, steps), end);
    }

    private static void check(String example, String input, Object expected, Object actual) {
        report(example, input, Objects.deepEquals(expected, actual), "same bits as plain Java");
    }

    /** For examples whose sums are taken in another order than plain Java's. */
    private static void checkClose(String example, String input, double error) {
        report(example, input, error <= 0.001, "within 0.001 of plain Java");
    }

    private static void report(String example, String input, boolean agrees, String verdict) {
        if (!agrees) {
            throw new IllegalStateException(example + " differs from plain Java for " + input);
        }
        System.out.printf("  %-13s %-31s %s%n", example, input, verdict);
    }
}
