package dev.weft.examples;

import dev.weft.Device;
import dev.weft.examples.Mandelbrot.Picture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Draws the pictures of {@code docs/tutorials}: those that the arguments name, or else all. */
final class Tutorials {
    static final List<String> NAMES = List.of("plate", "transpose", "basins", "dot-plot", "ripples");

    private Tutorials() {}

    public static void main(String[] args) throws IOException {
        List<String> names = args.length == 0 ? NAMES : List.of(args);
        if (!NAMES.containsAll(names)) {
            System.err.println("Arguments: any of " + String.join(", ", NAMES));
            System.exit(2);
        }
        Path folder = Files.createDirectories(Path.of("pictures"));
        try (Device device = Device.open()) {
            for (String name : names) {
                Path png = folder.resolve(name + ".png");
                draw(device, name).writePng(png);
                System.out.println(
                        "Wrote " + png.toAbsolutePath() + " on " + device.info().id());
            }
        }
    }

    static Image draw(Device device, String name) {
        return switch (name) {
            case "plate" -> plate(device, 120);
            case "transpose" -> transpose(device, 240);
            case "basins" -> basins(device, 220);
            case "dot-plot" -> dotPlot(device);
            case "ripples" -> Ripples.picture(Ripples.run(device, 300, 28), 300);
            default -> throw new IllegalArgumentException(name + " is none of " + NAMES);
        };
    }

    private static Image plate(Device device, int side) {
        List<float[]> frames = Heat.run(device, Heat.ringAndDisc(side), side, 0, 25, 100, 400);
        return Image.sideBySide(
                frames.stream().map(frame -> Heat.picture(frame, side)).toList());
    }

    private static Image transpose(Device device, int side) {
        Picture picture = new Picture(side, side, new Mandelbrot.Complex(-0.7f, 0), 2.8f);
        int[] colors = Mandelbrot.run(device, picture);
        // A float holds the 24 bits of a colour exactly.
        float[] matrix = new float[colors.length];
        for (int i = 0; i < colors.length; i++) {
            matrix[i] = colors[i];
        }
        float[] transposed = Transpose.run(device, matrix, side, side);
        int[] turned = new int[colors.length];
        Arrays.setAll(turned, i -> (int) transposed[i]);
        return Image.sideBySide(List.of(Mandelbrot.image(picture, colors), Mandelbrot.image(picture, turned)));
    }

    private static Image basins(Device device, int side) {
        return Image.sideBySide(Stream.of(3, 4, 5)
                .map(n -> Basins.picture(Basins.run(device, n, side), n, side))
                .toList());
    }

    /** The second sequence has the first one's three parts, with two of them swapped and one repeated. */
    private static Image dotPlot(Device device) {
        Random random = new Random(1);
        String a = DotPlot.randomSequence(random, 100);
        String b = DotPlot.randomSequence(random, 100);
        String c = DotPlot.randomSequence(random, 100);
        String first = a + b + c;
        String second = a + c + b + a;
        return DotPlot.picture(DotPlot.run(device, first, second), DotPlot.windows(first), DotPlot.windows(second));
    }
}
