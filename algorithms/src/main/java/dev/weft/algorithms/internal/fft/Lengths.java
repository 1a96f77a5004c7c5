package dev.weft.algorithms.internal.fft;

import dev.weft.Num;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** How a length is factored. That depends on nothing but the precision, so every device does the same arithmetic. */
final class Lengths {
    /** The local memory that every OpenCL device has. */
    private static final int SHEET_BYTES = 32 << 10;

    /** The passes of a long transform read with a stride, so a group needs neighbouring lines to fill its reads. */
    private static final int LEAST_LINES_IN_A_PASS = 8;

    private static final List<Integer> PRIMES = List.of(7, 5, 3, 2);

    private Lengths() {}

    /** How many points a group can hold. */
    static int capacity(Num<?> like) {
        return SHEET_BYTES / (2 * like.bytes());
    }

    /** The prime factors that have butterflies, from the greatest. */
    static List<Integer> smallFactors(long length) {
        List<Integer> factors = new ArrayList<>();
        long rest = length;
        for (int prime : PRIMES) {
            for (; rest % prime == 0; rest /= prime) {
                factors.add(prime);
            }
        }
        return factors;
    }

    /** Whether it has no other factors. */
    static boolean isSmooth(long length) {
        return smallFactors(length).stream().mapToLong(factor -> factor).reduce(1, Math::multiplyExact) == length;
    }

    /** A smooth length that is at least so long, and needs few stages. */
    static long padded(long least) {
        return LongStream.of(1, 3, 5, 7)
                .map(odd -> odd * Long.highestOneBit(2 * Math.ceilDiv(least, odd) - 1))
                .min()
                .orElseThrow();
    }

    /** The lengths of the lines in each pass, for a smooth length. */
    static List<Integer> passes(long length, Num<?> like) {
        if (length <= capacity(like)) {
            return List.of((int) length);
        }
        for (int count = 2; ; count++) {
            long[] lines = new long[count];
            Arrays.fill(lines, 1);
            for (int factor : smallFactors(length)) {
                lines[0] *= factor;
                Arrays.sort(lines);
            }
            if (lines[count - 1] <= capacity(like) / LEAST_LINES_IN_A_PASS) {
                return LongStream.of(lines).mapToObj(line -> (int) line).toList();
            }
        }
    }
}
