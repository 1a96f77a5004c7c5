package dev.weft.benchmarks;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The command line. */
public record Options(
        Set<Benchmark> benchmarks,
        boolean cuda,
        boolean pytorch,
        boolean small,
        int rounds,
        Optional<Dump> dump,
        Optional<String> rival) {
    static final String USAGE =
            "Arguments: [--cuda] [--pytorch] [--small] [--rounds <n>] [--dump <folder>] [--against <device>] "
                    + Arrays.stream(Benchmark.values())
                            .map(Options::spell)
                            .collect(Collectors.joining(" | ", "[", " | tiles]..."))
                    + ", or host [launch | copy | start-up]..., or wide [<argument>...]";

    private static final int DEFAULT_ROUNDS = 21;

    static Options parse(List<String> arguments, Map<String, String> environment) {
        Set<Benchmark> benchmarks = EnumSet.noneOf(Benchmark.class);
        boolean cuda = false;
        boolean pytorch = false;
        boolean small = false;
        int rounds = DEFAULT_ROUNDS;
        Optional<Dump> dump = Optional.empty();
        Optional<String> rival = Optional.empty();
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            switch (argument) {
                case "--cuda" -> cuda = true;
                case "--pytorch" -> pytorch = true;
                case "--small" -> small = true;
                case "--rounds" -> rounds = rounds(rest);
                case "--dump" -> dump = Optional.of(dump(rest, environment.getOrDefault("WEFT_CACHE", "off")));
                case "--against" -> rival = Optional.of(device(rest));
                case "tiles" -> benchmarks.addAll(Benchmark.ofTiles());
                default -> benchmarks.add(benchmark(argument));
            }
        }
        Set<Benchmark> chosen = benchmarks.isEmpty() ? EnumSet.allOf(Benchmark.class) : benchmarks;
        return new Options(chosen, cuda, pytorch, small, rounds, dump, rival);
    }

    public static String spell(Enum<?> benchmark) {
        return benchmark.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static int rounds(Iterator<String> rest) {
        String text = rest.hasNext() ? rest.next() : "";
        if (!text.matches("[1-9][0-9]{0,3}")) {
            throw new IllegalArgumentException("--rounds needs a number from 1 to 9999");
        }
        return Integer.parseInt(text);
    }

    public static String device(Iterator<String> rest) {
        if (!rest.hasNext()) {
            throw new IllegalArgumentException("--against needs a device, such as opencl:0");
        }
        return rest.next();
    }

    private static Dump dump(Iterator<String> rest, String cache) {
        if (!rest.hasNext()) {
            throw new IllegalArgumentException("--dump needs a folder");
        }
        if (cache.isBlank() || cache.strip().equalsIgnoreCase("off")) {
            throw new IllegalArgumentException(
                    "--dump reads Weft's binaries from its cache: set WEFT_CACHE to a folder");
        }
        return new Dump(Path.of(rest.next()), Path.of(cache.strip()));
    }

    private static Benchmark benchmark(String name) {
        return Arrays.stream(Benchmark.values())
                .filter(benchmark -> spell(benchmark).equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Unknown argument: " + name));
    }
}
