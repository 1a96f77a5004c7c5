package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.DeviceInfo;
import java.util.List;
import java.util.Locale;

/** Prints what launching, copying and starting cost, beside raw calls to the driver. */
final class HostCosts {
    private static final List<String> PARTS = List.of("launch", "copy", "start-up");
    private static final String RAW_LWJGL = "raw LWJGL";
    private static final int LAUNCHES = 5000;
    private static final int LAUNCH_ROUNDS = 21;
    private static final int ROUNDS = 5;

    /** The JIT takes about 100,000 launches to finish with either side. */
    private static final int WARM_UP_ROUNDS = 20;

    private HostCosts() {}

    /** Runs the parts that are named, or all, on the device that {@code Device.open()} gives. */
    static void run(List<String> names) {
        List<String> parts = names.isEmpty()
                ? PARTS
                : names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
        DeviceInfo info;
        try (Device device = Device.open()) {
            info = device.info();
        }
        boolean isCuda = info.id().startsWith("cuda:");
        if (!PARTS.containsAll(parts) || !(isCuda || info.id().startsWith("opencl:"))) {
            System.err.println("host takes any of " + PARTS + ", and a CUDA or OpenCL device in WEFT_DEVICE. It has "
                    + names + " and " + info.id() + ".");
            System.exit(2);
        }
        System.out.println("Weft on " + info + ", " + info.driver());
        for (String part : parts) {
            switch (part) {
                case "launch" -> {
                    if (isCuda) {
                        cudaLaunches(info);
                    } else {
                        launches(info);
                    }
                }
                case "copy" -> copies(info);
                default -> startUp(info);
            }
        }
    }

    private static void launches(DeviceInfo info) {
        try (Device device = Device.open(info.id());
                RawOpenCl raw = new RawOpenCl(info)) {
            LaunchCost cost = new LaunchCost(device, raw, LAUNCHES);
            printTime("launch", RAW_LWJGL, cost.measure(WARM_UP_ROUNDS, LAUNCH_ROUNDS, false), 1e6, "us");
            printTime("launch and wait", RAW_LWJGL, cost.measure(WARM_UP_ROUNDS, LAUNCH_ROUNDS, true), 1e6, "us");
            printHeap(cost.bytesPerLaunch());
        }
    }

    private static void cudaLaunches(DeviceInfo info) {
        try (Device device = Device.open(info.id());
                CudaLaunchCost cost = new CudaLaunchCost(device, LAUNCHES)) {
            printTime("launch", "raw CUDA", cost.launches(1, WARM_UP_ROUNDS, LAUNCH_ROUNDS), 1e6, "us");
            printTime(
                    "ten kernels in turn",
                    "raw CUDA",
                    cost.launches(CudaLaunchCost.KERNELS, WARM_UP_ROUNDS, LAUNCH_ROUNDS),
                    1e6,
                    "us");
            printHeap(cost.bytesPerLaunch());
            printTime("a kernel in a graph", "raw CUDA", cost.replays(WARM_UP_ROUNDS, LAUNCH_ROUNDS), 1e6, "us");
        }
    }

    private static void printHeap(double bytes) {
        System.out.printf(Locale.ROOT, "%-28s %9.2f bytes%n", "heap for a launch", bytes);
    }

    private static DeviceInfo openClFor(DeviceInfo info) {
        return Main.openClFor(info).orElseThrow(() -> new IllegalStateException("OpenCL does not list " + info));
    }

    private static void copies(DeviceInfo info) {
        Device.open(openClFor(info).id()).close(); // as RawOpenCl asks
        try (Device device = Device.open(info.id());
                RawOpenCl raw = new RawOpenCl(openClFor(info));
                CopyCost cost = new CopyCost(device, raw, info.isGpu() ? 1 << 28 : 1 << 24)) {
            printRates("a Java array", cost.javaArrays(ROUNDS), cost.bytes());
            printRates("pinned memory", cost.pinnedMemory(ROUNDS), cost.bytes());
        }
    }

    private static void startUp(DeviceInfo info) {
        System.out.printf(
                Locale.ROOT,
                "%-28s %9.2f ms%n",
                "first result on cpu",
                StartUp.onCpu(ROUNDS).weft() * 1e3);
        DeviceInfo openCl = openClFor(info);
        if (!openCl.id().equals(info.id())) {
            printTime("first result on " + info.id(), openCl.id(), StartUp.beside(info, openCl, ROUNDS), 1e3, "ms");
        }
        printTime("first result on " + openCl.id(), RAW_LWJGL, StartUp.onOpenCl(openCl, ROUNDS), 1e3, "ms");
    }

    private static void printTime(String name, String peer, Duel seconds, double scale, String unit) {
        print(name, peer, seconds.weft() * scale, seconds.raw() * scale, unit, "time");
    }

    private static void printRates(String memory, CopyCost.Times times, long bytes) {
        printRate("copy from " + memory, times.up(), bytes * 1e-9);
        printRate("copy to " + memory, times.down(), bytes * 1e-9);
    }

    private static void printRate(String name, Duel seconds, double gigabytes) {
        print(name, RAW_LWJGL, gigabytes / seconds.weft(), gigabytes / seconds.raw(), "GB/s", "rate");
    }

    private static void print(String name, String peer, double weft, double raw, String unit, String measure) {
        System.out.printf(
                Locale.ROOT,
                "%-28s %9.2f %-5s %-9s %9.2f   %.3f of its %s%n",
                name,
                weft,
                unit,
                peer,
                raw,
                weft / raw,
                measure);
    }
}
