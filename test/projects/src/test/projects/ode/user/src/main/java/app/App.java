package app;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.Specialize;
import java.util.Arrays;
import ode.Heat;
import ode.Ode;
import ode.Rhs;

public final class App {
    private App() {}

    @Specialize
    static Rhs decay(double k) {
        return (t, y) -> -k * y;
    }

    public static void main(String[] args) {
        try (Device device = Device.open()) {
            DoubleArray y = DoubleArray.of(device, new double[] {16, 32});

            Ode.solve(AppKernels.decay(0.5), 0.5, 2, y);

            System.out.println(Arrays.toString(Ode.slopes(AppKernels.decay(0.5), 1, y)));
            System.out.println(Heat.step(FloatArray.of(device, new float[] {0, 1, 0}), 0.1).load(1));
            System.out.println(Heat.step(DoubleArray.of(device, new double[] {0, 1, 0}), 0.1).load(1));
        }
    }
}
