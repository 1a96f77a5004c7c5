package dev.weft.benchmarks.wide;

import dev.weft.Device;
import dev.weft.DeviceInfo;
import dev.weft.benchmarks.Contender;
import dev.weft.benchmarks.Options;
import dev.weft.benchmarks.Race;
import dev.weft.benchmarks.Result;
import dev.weft.benchmarks.Sizes;
import dev.weft.benchmarks.Work;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Times one half of the wide suite. {@code docs/performance.md} has the method. */
public final class WideSuite {
    private static final String WEFT = "Weft";
    private static final String FAST_MATH = "fastMath = true";
    private static final String UNCHECKED = "checked = false";
    private static final Work ONE_LAUNCH = new Work(1e-3, "launches/ms");
    private static final double SECONDS_PER_BATCH = 0.005;

    private final Device device;
    private final WideOptions options;
    private final Sizes sizes;
    private final Map<String, List<Result>> comparisons = new LinkedHashMap<>();
    private final List<String> failed = new ArrayList<>();

    WideSuite(Device device, WideOptions options, Sizes sizes) {
        this.device = device;
        this.options = options;
        this.sizes = sizes;
    }

    /** Returns the exit status. */
    public static int run(List<String> arguments) {
        try (Device device = Device.open()) {
            WideOptions options = WideOptions.parse(arguments);
            return new WideSuite(device, options, Sizes.of(device.info(), options.small())).run() ? 0 : 1;
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + System.lineSeparator() + WideOptions.USAGE);
            return 2;
        }
    }

    /** Says whether every kernel ran and was right. */
    boolean run() {
        DeviceInfo info = device.info();
        System.out.printf(
                Locale.ROOT,
                "The %s half on %s: %s, %s%nMedians of %d rounds, with every result checked%n%n%s%n",
                Options.spell(options.half()),
                info.id(),
                info.name(),
                info.driver(),
                options.rounds(),
                Result.HEADING);
        if (options.rival().isPresent()) {
            besideRival(options.rival().get());
        } else if (info.id().startsWith("cuda:") || info.name().contains("NVIDIA")) {
            besideCuda();
        } else {
            besideJava();
        }
        System.out.println("\n| Comparison | Kernels | Geometric mean | Worst | Its ratio |\n|---|---|---|---|---|");
        comparisons.forEach((name, results) -> {
            Result worst = Collections.min(results, Comparator.comparingDouble(Result::ratio));
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %d | %.3f | %s | %.3f |%n",
                    name,
                    results.size(),
                    Result.geometricMean(results),
                    worst.name(),
                    worst.ratio());
        });
        if (!failed.isEmpty()) {
            System.out.println("\nFailed, and left out of the means: " + String.join(", ", failed));
        }
        return failed.isEmpty();
    }

    private void besideRival(String id) {
        try (Device rival = Device.open(id)) {
            forEachCase((member, problem, weft) -> {
                try (var there = new OnWeft(rival, problem)) {
                    String name = "Weft on " + rival.info().id();
                    race(
                            member,
                            problem,
                            List.of(plain(member, weft), there.contender(name, member.launchers(), member.kernel())),
                            Map.of(name, WEFT));
                }
            });
        }
    }

    private void besideJava() {
        try (var unchecked = new Variant(UNCHECKED, options.members())) {
            forEachCase((member, problem, weft) -> {
                Contender loop = problem.javaLoop();
                race(
                        member,
                        problem,
                        List.of(
                                plain(member, weft),
                                loop,
                                weft.contender(UNCHECKED, unchecked.launchers(member), member.kernel())),
                        Map.of(loop.name(), WEFT, UNCHECKED, WEFT));
            });
        }
    }

    private void besideCuda() {
        var comingFast = CompletableFuture.supplyAsync(() -> new Variant(FAST_MATH, options.members()));
        var comingUnchecked = CompletableFuture.supplyAsync(() -> new Variant(UNCHECKED, options.members()));
        var twins = new Twins(device.info(), options.members());
        try (Variant fast = comingFast.join();
                Variant unchecked = comingUnchecked.join()) {
            forEachCase((member, problem, weft) -> {
                List<Contender> all = new ArrayList<>(List.of(
                        plain(member, weft),
                        weft.contender(FAST_MATH, fast.launchers(member), member.kernel())
                                .loosely(),
                        weft.contender(UNCHECKED, unchecked.launchers(member), member.kernel())));
                all.parallelStream()
                        .forEach(variant -> variant.secondsPerLaunch(1)); // so the driver builds them together
                try {
                    all.addAll(
                            1,
                            twins.enter(member, problem).stream()
                                    .map(Twins::fastest)
                                    .toList());
                    race(
                            member,
                            problem,
                            all,
                            Map.of(Twins.STRICT, WEFT, Twins.DEFAULT, WEFT, Twins.FAST, FAST_MATH, UNCHECKED, WEFT));
                } finally {
                    twins.release();
                }
            });
        }
    }

    private static Contender plain(Member member, OnWeft weft) {
        return weft.contender(WEFT, member.launchers(), member.kernel());
    }

    private interface Heat {
        void run(Member member, Case problem, OnWeft weft);
    }

    /** A failure costs only its own kernel's rows. */
    private void forEachCase(Heat heat) {
        for (Member member : options.members()) {
            Case problem = member.at(sizes);
            try (var weft = new OnWeft(device, problem)) {
                heat.run(member, problem, weft);
            } catch (RuntimeException e) {
                failed.add(Options.spell(member));
                System.err.println(Options.spell(member) + ": " + e);
            }
        }
    }

    /** The opponents map each peer's name to that of the contender which is measured against it. */
    private void race(Member member, Case problem, List<Contender> all, Map<String, String> opponents) {
        Race.settle(all);
        all.forEach(problem.expected()::check);
        double[][] seconds = Race.time(all, options.rounds(), SECONDS_PER_BATCH);
        List<String> names = all.stream().map(Contender::name).toList();
        for (String peer : names) {
            String ours = opponents.get(peer);
            if (ours != null) {
                String comparison = ours.equals(WEFT) ? peer : peer + ", beside " + ours;
                Result result = Race.summarize(
                        Options.spell(member),
                        comparison,
                        ONE_LAUNCH,
                        seconds[names.indexOf(ours)],
                        seconds[names.indexOf(peer)]);
                comparisons.computeIfAbsent(comparison, _ -> new ArrayList<>()).add(result);
                System.out.println(result.row());
            }
        }
    }
}
