package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.DeviceInfo;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** Prints Weft's speed as a ratio to that of hand-written OpenCL C. {@code docs/performance.md} has the method. */
final class Main {
    private static final int ROUNDS = 21;

    private Main() {}

    public static void main(String[] args) throws IOException {
        Options options;
        DeviceInfo info;
        try {
            options = Options.parse(List.of(args), System.getenv());
            info = chooseDevice();
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + System.lineSeparator() + Options.USAGE);
            System.exit(2);
            return;
        }
        run(info, options);
    }

    /** Weft's own choice, except that an OpenCL driver for the CPU comes before {@code cpu}, which has no peer. */
    private static DeviceInfo chooseDevice() {
        try (Device device = Device.open()) {
            boolean free =
                    System.getenv("WEFT_DEVICE") == null && !device.info().isGpu();
            return Device.list().stream()
                    .filter(info -> info.id().startsWith("opencl:"))
                    .filter(info -> free || info.id().equals(device.info().id()))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("The benchmarks need an OpenCL device, but have "
                            + device.info().id()));
        }
    }

    private static void run(DeviceInfo info, Options options) throws IOException {
        Sizes sizes = info.isGpu() && !options.small() ? Sizes.LARGE : Sizes.SMALL;
        print("%s: %s, %s", info.id(), info.name(), info.driver());
        print("%,d floats, matrices of side %d, medians of %d rounds%n", sizes.floats(), sizes.matmulSide(), ROUNDS);
        print("%-24s %10s %13s %-8s %6s  %s", "", "Weft", "hand-written", "", "ratio", "in single rounds");
        for (Benchmark benchmark : options.benchmarks()) {
            // Both sides start afresh, so only one benchmark's arrays take up the device at a time.
            try (Device device = Device.open(info.id());
                    RawOpenCl openCl = new RawOpenCl(info)) {
                Race.run(benchmark.prepare(device, openCl, sizes), ROUNDS).forEach(Main::print);
                if (options.dump().isPresent()) {
                    options.dump().get().saveHandWritten(openCl);
                }
            }
        }
        if (options.dump().isPresent()) {
            options.dump().get().saveWeft();
        }
        print("%nEvery result has the same bits as plain Java's.");
    }

    private static void print(Race.Result result) {
        print(
                "%-24s %10.1f %13.1f %-8s %6.3f  %.3f to %.3f",
                result.name(),
                result.weft(),
                result.handWritten(),
                result.unit(),
                result.ratio(),
                result.lowest(),
                result.highest());
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
