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

/** The command line. */
record Options(Set<Benchmark> benchmarks, boolean small, Optional<Dump> dump) {
    static final String USAGE = "Arguments: [--small] [--dump <folder>] "
            + Arrays.toString(Benchmark.values()).toLowerCase(Locale.ROOT).replace(",", " |") + "...";

    static Options parse(List<String> arguments, Map<String, String> environment) {
        Set<Benchmark> benchmarks = EnumSet.noneOf(Benchmark.class);
        boolean small = false;
        Optional<Dump> dump = Optional.empty();
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            switch (argument) {
                case "--small" -> small = true;
                case "--dump" -> dump = Optional.of(dump(rest, environment.getOrDefault("WEFT_CACHE", "off")));
                default -> benchmarks.add(benchmark(argument));
            }
        }
        return new Options(benchmarks.isEmpty() ? EnumSet.allOf(Benchmark.class) : benchmarks, small, dump);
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
                .filter(benchmark -> benchmark.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Unknown argument: " + name));
    }
}
