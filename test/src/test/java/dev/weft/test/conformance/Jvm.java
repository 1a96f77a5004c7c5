package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.weft.Device;
import dev.weft.LongArray;
import dev.weft.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The oracle for {@link Probes}: a device must emit what the JVM does, for every pair of the given values. */
final class Jvm {
    private Jvm() {}

    interface Launcher {
        void launch(Device device, Range range, LongArray operands, LongArray results);
    }

    static void agreesOnInts(Device device, Launcher kernel, Probes.OfInts probe, int[] values) {
        long[] bits = Arrays.stream(values).asLongStream().toArray();
        agreesOnLongs(device, kernel, (a, b, out) -> probe.run((int) a, (int) b, out), bits);
    }

    static void agreesOnLongs(Device device, Launcher kernel, Probes.OfLongs probe, long[] values) {
        compare(device, kernel, probe, values, _ -> true, Long::toString);
    }

    /** A device without exact floats is spared the pairs that come near subnormals, which it may flush. */
    static void agreesOnFloats(Device device, Launcher kernel, Probes.OfFloats probe, float[] values) {
        long[] bits = IntStream.range(0, values.length)
                .mapToLong(i -> Float.floatToRawIntBits(values[i]))
                .toArray();
        compare(
                device,
                kernel,
                (a, b, out) -> probe.run(toFloat(a), toFloat(b), out),
                bits,
                call -> device.info().hasExactFloats() || !Edges.nearSubnormals(toFloat(call.a()), toFloat(call.b())),
                a -> toFloat(a) + "f");
    }

    static void agreesOnDoubles(Device device, Launcher kernel, Probes.OfDoubles probe, double[] values) {
        Needs.fp64(device);
        compare(
                device,
                kernel,
                (a, b, out) -> probe.run(Double.longBitsToDouble(a), Double.longBitsToDouble(b), out),
                Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).toArray(),
                _ -> true,
                a -> Double.toString(Double.longBitsToDouble(a)));
    }

    private static float toFloat(long bits) {
        return Float.intBitsToFloat((int) bits);
    }

    private record Call(Probes.OfLongs probe, long a, long b) {
        long[] results() {
            LongStream.Builder results = LongStream.builder();
            probe.run(a, b, results);
            return results.build().toArray();
        }

        /** Runs the probe again to find the line that emits a result. */
        String lineOf(int result) {
            List<StackTraceElement> emitters = new ArrayList<>();
            probe.run(a, b, value -> emitters.add(new Throwable().getStackTrace()[1]));
            return emitters.get(result).toString();
        }
    }

    private static void compare(
            Device device,
            Launcher kernel,
            Probes.OfLongs probe,
            long[] values,
            Predicate<Call> applies,
            LongFunction<String> show) {
        List<Call> calls = Arrays.stream(values)
                .boxed()
                .flatMap(a -> Arrays.stream(values).mapToObj(b -> new Call(probe, a, b)))
                .filter(applies)
                .toList();
        List<long[]> expected = calls.stream().map(Call::results).toList();
        int share = 1 + expected.stream().mapToInt(row -> row.length).max().orElse(0);
        assertTrue(share > 1, "the probe emits nothing");

        long[] operands =
                calls.stream().flatMapToLong(c -> LongStream.of(c.a(), c.b())).toArray();
        LongArray results = LongArray.allocate(device, (long) share * calls.size());
        kernel.launch(device, Range.of(calls.size()), LongArray.of(device, operands), results);
        long[] actual = results.toArray();

        for (int item = 0; item < calls.size(); item++) {
            Call call = calls.get(item);
            long[] right = expected.get(item);
            long[] given = Arrays.copyOfRange(actual, item * share + 1, item * share + 1 + right.length);
            String inputs = "a = " + show.apply(call.a()) + ", b = " + show.apply(call.b());
            int wrong = IntStream.range(0, right.length)
                    .filter(i -> right[i] != given[i])
                    .findFirst()
                    .orElse(-1);
            if (wrong >= 0) {
                fail(String.format(
                        Locale.ROOT,
                        "%s with %s: the JVM gives %d (%<#x), but %s gives %d (%<#x)",
                        call.lineOf(wrong),
                        inputs,
                        right[wrong],
                        device.info().id(),
                        given[wrong]));
            }
            assertEquals(right.length, actual[item * share], "the number of results with " + inputs);
        }
    }
}
