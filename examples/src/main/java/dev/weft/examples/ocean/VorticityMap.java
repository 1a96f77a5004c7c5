package dev.weft.examples.ocean;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** A picture of how fast one level of the box turns: red for anticlockwise, and blue for clockwise. */
final class VorticityMap {
    private static final int LEAST_WIDTH = 512;

    private VorticityMap() {}

    static void write(Velocity velocity, int level, Path png) throws IOException {
        Grid grid = velocity.grid();
        double[] vorticity = new double[grid.nx() * grid.ny()];
        Arrays.setAll(vorticity, i -> vorticity(velocity, i % grid.nx(), i / grid.nx(), level));
        double greatest = Arrays.stream(vorticity).map(Math::abs).max().orElseThrow();
        int zoom = Math.ceilDiv(LEAST_WIDTH, grid.nx());
        var image = new BufferedImage(zoom * grid.nx(), zoom * grid.ny(), BufferedImage.TYPE_INT_RGB);
        for (int y = 0; y < image.getHeight(); y++) {
            for (int x = 0; x < image.getWidth(); x++) {
                double value = vorticity[y / zoom * grid.nx() + x / zoom];
                int pale = 255 - (int) (255 * Math.abs(value) / greatest);
                image.setRGB(x, image.getHeight() - 1 - y, value > 0 ? 0xFF0000 | pale * 0x101 : pale * 0x10100 | 0xFF);
            }
        }
        ImageIO.write(image, "png", png.toFile());
    }

    private static double vorticity(Velocity velocity, int x, int y, int z) {
        double dv = velocity.at(Axis.Y, x, y, z) - velocity.at(Axis.Y, x - 1, y, z);
        double du = velocity.at(Axis.X, x, y, z) - velocity.at(Axis.X, x, y - 1, z);
        return dv / velocity.grid().spacing(Axis.X) - du / velocity.grid().spacing(Axis.Y);
    }
}
