package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.DeviceInfo;
import dev.weft.benchmarks.wide.WideSuite;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Prints the speed of Weft's kernels as ratios to their peers'. {@code docs/performance.md} has the method. */
final class Main {
    private Main() {}

    public static void main(String[] args) {
        if (args.length > 0 && args[0].equalsIgnoreCase("host")) {
            HostCosts.run(List.of(args).subList(1, args.length));
        } else if (args.length > 0 && args[0].equalsIgnoreCase("wide")) {
            System.exit(WideSuite.run(List.of(args).subList(1, args.length)));
        } else {
            run(args, _ -> List.of());
        }
    }

    /** Runs the command line with more peers than this module has. */
    static void run(String[] args, Function<DeviceInfo, List<Peer>> morePeers) {
        Options options;
        DeviceInfo info;
        List<Peer> peers;
        try (Device device = Device.open()) {
            options = Options.parse(List.of(args), System.getenv());
            info = device.info();
            options.rival().ifPresent(id -> Device.open(id).close());
            peers = options.rival().isPresent() ? new ArrayList<>() : peers(info, options);
            peers.addAll(morePeers.apply(info));
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + System.lineSeparator() + Options.USAGE);
            System.exit(2);
            return;
        }
        try {
            run(info, options, peers);
        } finally {
            peers.forEach(Peer::close);
        }
    }

    private static List<Peer> peers(DeviceInfo info, Options options) {
        List<Peer> peers = new ArrayList<>();
        if (options.pytorch()) {
            peers.add(new TorchPeer(info));
        }
        if (options.cuda()) {
            peers.add(new CudaPeer(info));
            peers.add(new CubPeer(info));
        }
        if (!info.isGpu()) {
            peers.add(new JavaPeer());
        }
        openClFor(info).ifPresent(openCl -> {
            Device.open(openCl.id()).close(); // as RawOpenCl asks
            System.out.println("OpenCL C on " + describe(openCl));
            peers.add(new OpenClPeer(openCl, options.dump()));
        });
        return peers;
    }

    /** The device itself, or the first OpenCL driver for the same hardware. */
    static Optional<DeviceInfo> openClFor(DeviceInfo info) {
        if (info.id().startsWith("opencl:")) {
            return Optional.of(info);
        }
        return Device.list().stream()
                .filter(other -> other.id().startsWith("opencl:"))
                .filter(other -> info.isGpu() ? other.name().equals(info.name()) : !other.isGpu())
                .findFirst();
    }

    private static void run(DeviceInfo info, Options options, List<Peer> peers) {
        Sizes sizes = Sizes.of(info, options.small());
        System.out.println("Weft on " + describe(info));
        System.out.println(
                "Medians of " + options.rounds() + " rounds, with every result checked\n\n" + Result.HEADING);
        List<String> skipped = new ArrayList<>();
        List<Result> all = new ArrayList<>();
        List<String> means = new ArrayList<>();
        for (Benchmark benchmark : options.benchmarks()) {
            List<Result> results = new ArrayList<>();
            for (Problem problem : benchmark.problems(sizes)) {
                results.addAll(options.rival()
                        .map(rival -> raceItself(problem, info.id(), rival, options.rounds()))
                        .orElseGet(() -> race(problem, info, peers, options.rounds())));
            }
            all.addAll(results);
            if ((benchmark == Benchmark.MATRIX_SHAPES || benchmark == Benchmark.MODEL_SHAPES) && !results.isEmpty()) {
                means.add(String.format(
                        Locale.ROOT,
                        "%nGeometric mean of the %s: %.3f",
                        Options.spell(benchmark).replace('-', ' '),
                        Result.geometricMean(results)));
            }
            results.forEach(result -> System.out.println(result.row()));
            if (results.isEmpty()) {
                skipped.add(Options.spell(benchmark));
            }
        }
        means.forEach(System.out::println);
        if (!skipped.isEmpty()) {
            System.out.println("\nNot run, for want of a peer: " + String.join(", ", skipped));
        }
        if (options.rival().isPresent()) {
            System.out.printf(Locale.ROOT, "%nGeometric mean: %.3f%n", Result.geometricMean(all));
        }
        options.dump().ifPresent(Dump::saveWeft);
    }

    static List<Result> race(Problem problem, DeviceInfo info, List<Peer> peers, int rounds) {
        try (Device device = Device.open(info.id(), problem.options())) {
            if (problem instanceof Edit edit) {
                return List.of(edit.race(device, rounds));
            }
            List<Contender> rivals = new ArrayList<>(problem.baselines(device));
            peers.forEach(peer -> rivals.addAll(peer.enter(problem)));
            List<Result> results = rivals.isEmpty()
                    ? List.of()
                    : Race.run(problem.work(), problem.expected(), problem.onWeft(device), rivals, rounds);
            peers.forEach(Peer::release);
            return results;
        }
    }

    /** Each of Weft's kernels against the same kernel on another device. */
    static List<Result> raceItself(Problem problem, String id, String rivalId, int rounds) {
        try (Device device = Device.open(id, problem.options());
                Device rival = Device.open(rivalId, problem.options())) {
            List<Contender> here = problem.onWeft(device);
            List<Contender> there = problem.onWeft(rival);
            List<Result> results = new ArrayList<>();
            for (int i = 0; i < here.size(); i++) {
                Contender twin = there.get(i).named("Weft on " + rival.info().id());
                results.addAll(
                        Race.run(problem.work(), problem.expected(), List.of(here.get(i)), List.of(twin), rounds));
            }
            return results;
        }
    }

    private static String describe(DeviceInfo info) {
        return info.id() + ": " + info.name() + ", " + info.driver();
    }
}
