package dev.weft.examples.llama;

import dev.weft.BF16;
import dev.weft.BFloat16Array;
import dev.weft.DeviceCode;
import dev.weft.F16;
import dev.weft.Float4;
import dev.weft.Float8;
import dev.weft.FloatArray;
import dev.weft.FloatBinaryOperator;
import dev.weft.FloatLike;
import dev.weft.FloatLikeArray;
import dev.weft.HalfArray;
import dev.weft.Unroll;

/** Arithmetic on runs of eight numbers, which are loaded 16 bytes at a time. */
@DeviceCode
final class Runs {
    static final int LENGTH = 8;

    private Runs() {}

    static <F extends FloatLike<F>> Float8 load(FloatLikeArray<F> array, long run) {
        if (array.zero() instanceof BF16) {
            return ((BFloat16Array) array).getFloat8(run * LENGTH);
        }
        if (array.zero() instanceof F16) {
            return ((HalfArray) array).getFloat8(run * LENGTH);
        }
        Float4 low = ((FloatArray) array).getFloat4(run * LENGTH);
        Float4 high = ((FloatArray) array).getFloat4(run * LENGTH + 4);
        return new Float8(low.x(), low.y(), low.z(), low.w(), high.x(), high.y(), high.z(), high.w());
    }

    static Float8 combine(Float8 a, Float8 b, FloatBinaryOperator operator) {
        float[] result = new float[LENGTH];
        for (@Unroll int i = 0; i < LENGTH; i++) {
            result[i] = operator.applyAsFloat(a.get(i), b.get(i));
        }
        return Float8.of(result);
    }

    static float plusDot(float before, Float8 a, Float8 b) {
        float sum = before;
        for (@Unroll int i = 0; i < LENGTH; i++) {
            sum = Math.fma(a.get(i), b.get(i), sum);
        }
        return sum;
    }
}
