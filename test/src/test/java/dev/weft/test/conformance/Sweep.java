package dev.weft.test.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.ForeignModule;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.conformance.TranscendentalsTest.Curve;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The command that tries every float on an OpenCL device with FP64. Its arguments name functions, {@code quick} for
 * the shortcuts' square root and division, or {@code software} for those of loose devices; the default is all. It exits with 1 if any check failed.
 */
public final class Sweep {
    private static final long ALL = 1L << 32;
    private static final int CHUNK = 1 << 26;

    /** The host is compared on one operand in so many, since it would take half a minute a function over all. */
    private static final int STRIDE = 61;

    private static final Range THREADS = Range.of(1 << 18).groupSize(256);

    private final Device device;
    private final FloatArray operands;
    private final FloatArray results;

    private Sweep(Device device) {
        this.device = device;
        operands = FloatArray.allocate(device, 2L * CHUNK);
        results = FloatArray.allocate(device, CHUNK);
    }

    public static void main(String[] args) throws IOException {
        List<String> names = args.length > 0
                ? List.of(args)
                : Stream.concat(
                                Stream.of(Curve.values())
                                        .filter(curve -> !Set.of(Curve.ATAN2, Curve.POW, Curve.HYPOT)
                                                .contains(curve))
                                        .map(Curve::name),
                                Stream.of("quick", "software"))
                        .toList();
        boolean passed = true;
        try (Device device = Device.open()) {
            System.out.println(device.info());
            Sweep sweep = new Sweep(device);
            for (String name : names) {
                passed &= switch (name.toLowerCase(Locale.ROOT)) {
                    case "quick" -> sweep.quick();
                    case "software" -> sweep.software();
                    default -> sweep.function(Curve.valueOf(name.toUpperCase(Locale.ROOT)));
                };
            }
        }
        System.exit(passed ? 0 : 1);
    }

    /** The error is from the driver's own function of doubles, and the bits are compared with the host's by a digest. */
    private boolean function(Curve curve) throws IOException {
        String name = curve.name().toLowerCase(Locale.ROOT);
        ForeignModule judge = ForeignModule.compileOpenClC(
                device,
                text("sweep-function.cl"),
                "-DSTRIDE=" + STRIDE + " -DTRUTH=" + (curve == Curve.GAMMA ? "tgamma" : name));
        LongArray findings = LongArray.allocate(device, 2);
        for (long first = 0; first < ALL; first += CHUNK) {
            judge.kernel("count").launch(THREADS, operands, (int) first, CHUNK);
            TranscendentalsTestKernels.floats(device, Range.of(CHUNK), curve, operands, results);
            judge.kernel("judge").launch(THREADS, results, (int) first, CHUNK, findings);
        }
        long digest = LongStream.range(0, ALL / CHUNK)
                .parallel()
                .map(chunk -> digest(curve, chunk * CHUNK))
                .sum();
        long[] found = findings.toArray();
        float ulps = Float.intBitsToFloat((int) (found[0] >>> 32));
        System.out.printf(
                Locale.ROOT,
                "%-6s at most %.3f ulps, at %a; %s the host's bits%n",
                name,
                ulps,
                Float.intBitsToFloat((int) found[0]),
                digest == found[1] ? "has" : "LACKS");
        return digest == found[1]
                && ulps < (Set.of(Curve.ERF, Curve.ERFC, Curve.GAMMA).contains(curve) ? 2 : 1);
    }

    private static long digest(Curve curve, long first) {
        long sum = 0;
        for (long input = Math.ceilDiv(first, STRIDE) * STRIDE; input < first + CHUNK; input += STRIDE) {
            float result = TranscendentalsTest.apply(curve, Float.intBitsToFloat((int) input), 0);
            long mixed = (input << 32 | Integer.toUnsignedLong(Float.floatToIntBits(result))) * 0x9E3779B97F4A7C15L;
            sum += mixed ^ mixed >>> 32;
        }
        return sum;
    }

    /** Tries the prelude's own text against the driver's correctly rounded operations. */
    private boolean quick() throws IOException {
        String prelude = text("/dev/weft/processor/target/opencl/prelude.cl");
        int start = prelude.indexOf("//: has_quick_arithmetic");
        String source = prelude.substring(start, prelude.indexOf("//:", start + 1)) + text("sweep-quick.cl");
        ForeignModule module = ForeignModule.compileOpenClC(
                device, source, device.info().name().contains("NVIDIA") ? "-DWEFT_NVIDIA" : "");
        boolean passed = true;
        for (String name : List.of("roots", "quotients")) {
            LongArray counts = LongArray.allocate(device, 2);
            long total = name.equals("roots") ? ALL : ALL << 7;
            for (long first = 0; first < total; first += ALL) {
                module.kernel(name).launch(THREADS, first, counts);
            }
            System.out.printf(
                    Locale.ROOT,
                    "%s: of %,d, %,d passed the test, and %,d of those were wrong%n",
                    name,
                    total,
                    counts.get(0),
                    counts.get(1));
            passed &= counts.get(0) > 0 && counts.get(1) == 0;
        }
        return passed;
    }

    /** A digest of the root of every float, and of its quotients by sixteen others. */
    @Kernel
    static void rounding(WorkItem it, LongArray digests) {
        long digest = 0;
        for (long bits = it.index(); bits < ALL; bits += it.size()) {
            float a = Float.intBitsToFloat((int) bits);
            digest = digest * 31 + Float.floatToIntBits(FloatMath.sqrt(a));
            for (int i = 0; i < 16; i++) {
                float b = Float.intBitsToFloat((int) (((16 * bits + i) * 0x9E3779B97F4A7C15L) >>> 32));
                digest = digest * 31 + Float.floatToIntBits(a / b);
            }
        }
        digests.set(it.index(), digest);
    }

    /** Compares the driver's correctly rounded operations with its loose ones, corrected. */
    private boolean software() {
        DeviceOptions options = DeviceOptions.fromEnvironment().with(DevicePolicy.DISTRUST_ROUNDING, true);
        try (Device loose = Device.open(device.info().id(), options)) {
            boolean same = Arrays.equals(roundingDigests(device), roundingDigests(loose));
            System.out.println("software: 2^32 roots and 2^36 quotients " + (same ? "agree" : "DIFFER"));
            return same;
        }
    }

    private static long[] roundingDigests(Device device) {
        LongArray digests = LongArray.allocate(device, 1 << 18);
        SweepKernels.rounding(device, Range.over(digests), digests);
        return digests.toArray();
    }

    private static String text(String resource) throws IOException {
        try (InputStream input = Objects.requireNonNull(Sweep.class.getResourceAsStream(resource), resource)) {
            return new String(input.readAllBytes(), UTF_8);
        }
    }
}
