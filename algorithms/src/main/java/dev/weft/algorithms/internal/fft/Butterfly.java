package dev.weft.algorithms.internal.fft;

import dev.weft.DeviceCode;
import dev.weft.Real;
import dev.weft.Unroll;
import java.util.function.IntFunction;

/** A forward transform of a few points, in registers. Their number is a constant: 3, 5, 7, or a power of two up to 16. */
@DeviceCode
@SuppressWarnings("ArrayRecordComponent") // The points are its state, and it is never compared.
record Butterfly<R extends Real<R>>(R[] re, R[] im) {
    static <R extends Real<R>> Butterfly<R> of(R like, int radix, IntFunction<Complex<R>> point) {
        Butterfly<R> points = new Butterfly<>(like.repeat(radix), like.repeat(radix));
        for (@Unroll int i = 0; i < radix; i++) {
            points.set(i, point.apply(i));
        }
        return points;
    }

    void transform() {
        if (re.length % 2 == 0) {
            halve(re.length);
        } else {
            pairUp();
        }
    }

    /** One frequency, after {@link #transform}. */
    Complex<R> result(int k) {
        return get(placeOf(k));
    }

    /** Multiplies each frequency but the first by its twiddle factor. */
    void turn(IntFunction<Complex<R>> twiddle) {
        for (@Unroll int k = 1; k < re.length; k++) {
            set(placeOf(k), result(k).times(twiddle.apply(k)));
        }
    }

    private int placeOf(int k) {
        return re.length % 2 == 0 ? reversed(k, re.length) : k;
    }

    /** Arithmetic that folds once a loop is unrolled, so that the points stay in registers. */
    private static int reversed(int k, int count) {
        return count <= 1 ? 0 : (k & 1) * (count / 2) + reversed(k >> 1, count / 2);
    }

    /** Decimates each block in frequency, which leaves the results in bit-reversed order. */
    private void halve(int block) {
        int half = block / 2;
        for (@Unroll int pair = 0; pair < re.length / 2; pair++) {
            int i = pair / half * block + pair % half;
            Complex<R> a = get(i);
            Complex<R> b = get(i + half);
            set(i, a.plus(b));
            set(i + half, turned(a.minus(b), pair % half * 16 / block));
        }
        if (half > 1) {
            halve(half);
        }
    }

    /** Turns clockwise, by less than half a turn. */
    private Complex<R> turned(Complex<R> z, int sixteenths) {
        int rest = sixteenths % 4;
        Complex<R> turned = rest == 0
                ? z
                : z.times(new Complex<>(cos(rest, 16), cos(4 - rest, 16).negate()));
        return sixteenths < 4 ? turned : turned.timesMinusI();
    }

    /** For an odd radix. Points {@code j} and {@code -j} share a cosine, as do frequencies {@code k} and {@code -k}. */
    private void pairUp() {
        int n = re.length;
        Complex<R> first = get(0);
        Butterfly<R> sums = of(re[0], n / 2, j -> get(j + 1).plus(get(n - 1 - j)));
        Butterfly<R> differences = of(re[0], n / 2, j -> get(j + 1).minus(get(n - 1 - j)));
        for (@Unroll int k = 1; k <= n / 2; k++) {
            Complex<R> even = first.plusScaled(sums.get(0), cos(k, n));
            Complex<R> odd = differences.get(0).scaled(sin(k, n));
            for (@Unroll int j = 2; j <= n / 2; j++) {
                int turn = j * k % n;
                boolean upper = turn <= n / 2;
                even = even.plusScaled(sums.get(j - 1), cos(upper ? turn : n - turn, n));
                odd = odd.plusScaled(
                        differences.get(j - 1),
                        upper ? sin(turn, n) : sin(n - turn, n).negate());
            }
            set(0, get(0).plus(sums.get(k - 1)));
            set(k, even.plus(odd.timesMinusI()));
            set(n - k, even.minus(odd.timesMinusI()));
        }
    }

    /** Of {@code k / n} of a turn, for {@code k} from 1 to 3. Each literal is converted by itself, so that floats need no FP64. */
    private R cos(int k, int n) {
        R like = re[0];
        return switch (n) {
            case 3 -> like.valueOf(-0.5);
            case 5 -> k == 1 ? like.valueOf(0.30901699437494745) : like.valueOf(-0.8090169943749475);
            case 7 ->
                k == 1
                        ? like.valueOf(0.6234898018587335)
                        : k == 2 ? like.valueOf(-0.2225209339563144) : like.valueOf(-0.9009688679024191);
            default ->
                k == 1
                        ? like.valueOf(0.9238795325112867)
                        : k == 2 ? like.valueOf(0.7071067811865476) : like.valueOf(0.3826834323650898);
        };
    }

    private R sin(int k, int n) {
        R like = re[0];
        return switch (n) {
            case 3 -> like.valueOf(0.8660254037844386);
            case 5 -> k == 1 ? like.valueOf(0.9510565162951535) : like.valueOf(0.5877852522924731);
            default ->
                k == 1
                        ? like.valueOf(0.7818314824680298)
                        : k == 2 ? like.valueOf(0.9749279121818236) : like.valueOf(0.4338837391175581);
        };
    }

    Complex<R> get(int i) {
        return new Complex<>(re[i], im[i]);
    }

    private void set(int i, Complex<R> value) {
        re[i] = value.re();
        im[i] = value.im();
    }
}
