package dev.weft.test.fuzz;

import dev.weft.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The command that runs many random kernels. It exits with 1 if any failed, and with 2 if it was misused. */
public final class Fuzz {
    private static final String USAGE = """
            Options, each written as name=value:
              family    language, library, indices, elementwise, loops or groups (language)
              seed      the first kernel's seed (0)
              count     the number of kernels (1000)
              devices   their ids, with commas between (cpu)
              targets   any to compile to besides those that the devices need (none)
              threads   the number of batches at a time (one for each core)
              seconds   the time after which no batch is started (86400)
              reduce    the seconds spent on shrinking a failure, for one failure on each thread (60)
              out       the folder for the sources of failures (fuzz-failures)""";

    private static final int FAILURES_SHOWN = 20;

    private final Map<String, String> options = new HashMap<>(Map.of(
            "family",
            "language",
            "seed",
            "0",
            "count",
            "1000",
            "devices",
            "cpu",
            "targets",
            "",
            "threads",
            String.valueOf(Runtime.getRuntime().availableProcessors()),
            "seconds",
            "86400",
            "reduce",
            "60",
            "out",
            "fuzz-failures"));

    private Fuzz(String[] arguments) {
        for (String argument : arguments) {
            String[] pair = argument.split("=", 2);
            if (pair.length < 2 || options.replace(pair[0].strip(), pair[1].strip()) == null) {
                throw new IllegalArgumentException("Not an option: " + argument);
            }
        }
    }

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        try {
            System.exit(new Fuzz(arguments).run() ? 0 : 1);
        } catch (IllegalArgumentException misuse) {
            System.err.println(misuse.getMessage() + "\n" + USAGE);
            System.exit(2);
        }
    }

    private boolean run() throws IOException, InterruptedException, ExecutionException {
        List<String> devices =
                Stream.of(options.get("devices").split(",")).map(Fuzz::announce).toList();
        int threads = number("threads", 1);
        Duration timeToReduce = Duration.ofSeconds(number("reduce", 0));
        long start = System.nanoTime();
        Judge judge = new Judge(devices, List.of(options.get("targets")), UnaryOperator.identity(), new Tally());
        try (Campaign campaign = new Campaign(judge, threads)) {
            Campaign.Result result = campaign.run(
                    Family.valueOf(options.get("family").toUpperCase(Locale.ROOT)),
                    number("seed", 0),
                    number("count", 1),
                    Duration.ofSeconds(number("seconds", 1)));
            List<Failure> failures = result.failures();
            System.out.print(judge.tally());
            System.out.println(result.kernels() + " kernels from seed " + options.get("seed") + " in "
                    + Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s: " + failures.size() + " failures");
            failures.stream().limit(FAILURES_SHOWN).forEach(System.out::println);
            save(failures, "");
            if (timeToReduce.isPositive()) {
                save(campaign.reduce(failures.stream().limit(threads).toList(), timeToReduce), "-reduced");
            }
            return failures.isEmpty();
        }
    }

    private static String announce(String id) {
        try (Device device = Device.open(id)) {
            System.out.println(device.info());
            return device.info().id();
        }
    }

    private int number(String name, int least) {
        String value = options.get(name);
        if (!value.matches("\\d{1,9}") || Integer.parseInt(value) < least) {
            throw new IllegalArgumentException(
                    name + " must be a number from " + least + " to 999999999, not " + value);
        }
        return Integer.parseInt(value);
    }

    private void save(List<Failure> failures, String suffix) throws IOException {
        for (Failure failure : failures) {
            Path folder = Path.of(options.get("out"), failure.where().replace(':', '-') + suffix);
            Files.writeString(
                    Files.createDirectories(folder).resolve(failure.kernel().className() + ".java"), failure.report());
        }
    }
}
