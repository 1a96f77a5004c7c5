package dev.weft.benchmarks;

import dev.weft.BFloat16Array;
import dev.weft.BFloat16View2;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.algorithms.Matrices;
import java.util.List;

/** {@link Matrices#matvec} of a square matrix of bfloat16s. The vector is exact in bfloat16 too, as cuBLAS needs. */
final class MatrixTimesVector implements Problem {
    final float[] matrix;
    final float[] x;

    MatrixTimesVector(int n) {
        matrix = bfloat16s(30, n * n);
        x = bfloat16s(31, n);
    }

    private static float[] bfloat16s(long seed, int length) {
        float[] values = RandomData.floats(seed, length);
        for (int i = 0; i < length; i++) {
            values[i] = Element.fromBFloat16(Element.toBFloat16(values[i]));
        }
        return values;
    }

    @Override
    public Work work() {
        return new Work(1e-9 * Short.BYTES * matrix.length, "GB/s");
    }

    @Override
    public Expected expected() {
        float[] y = new float[x.length];
        for (int row = 0; row < x.length; row++) {
            double sum = 0;
            for (int column = 0; column < x.length; column++) {
                sum += matrix[row * x.length + column] * x[column];
            }
            y[row] = (float) sum;
        }
        return Expected.within(1e-5, y).orLoosely(Element.BFLOAT16.looseTolerance);
    }

    @Override
    public List<Contender> onWeft(Device device) {
        BFloat16View2 a = BFloat16Array.of(device, matrix).view(x.length, x.length);
        FloatArray in = FloatArray.of(device, x);
        FloatArray y = FloatArray.allocate(device, x.length);
        return List.of(Contender.weft("bfloat16 `matvec`", device, () -> Matrices.matvec(a, in, y), Output.of(y)));
    }
}
