package dev.weft.test.fuzz;

import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import dev.weft.processor.driver.Options;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compares devices with the JVM, which runs the kernel's own method on the {@code reference} device.
 *
 * @param moreTargets to compile to, besides those that the devices need
 * @param sabotage applied to the emitted OpenCL C, for tests of the judge itself
 */
record Judge(List<String> deviceIds, List<String> moreTargets, UnaryOperator<String> sabotage, Tally tally) {
    private static final String ORACLE = "reference";

    Judge(List<String> deviceIds) {
        this(deviceIds, UnaryOperator.identity());
    }

    Judge(List<String> deviceIds, UnaryOperator<String> sabotage) {
        this(deviceIds, List.of("opencl-c", "spir-v"), sabotage, new Tally());
    }

    /** For repeating a failure without paying for the other devices. */
    Judge narrowedTo(Failure failure) {
        return new Judge(
                deviceIds.stream().filter(failure.where()::equals).toList(),
                failure.where().equals(Failure.JAVAC) ? targets() : moreTargets,
                sabotage,
                new Tally());
    }

    private List<String> targets() {
        return Stream.concat(deviceIds.stream().map(Judge::targetOf), moreTargets.stream())
                .distinct()
                .toList();
    }

    private static String targetOf(String deviceId) {
        return switch (deviceId.replaceFirst(":.*", "")) {
            case "cuda" -> "ptx";
            case "levelzero" -> "spir-v";
            case "opencl" -> DeviceOptions.fromEnvironment().isOn("WEFT_OPENCL_SPIRV") ? "spir-v" : "opencl-c";
            default -> "java";
        };
    }

    /** Opens the devices afresh, because a device keeps every kernel that it has built. */
    List<Failure> failuresOf(List<RandomKernel> kernels) {
        return failuresOf(kernels, List.of());
    }

    /** Adds the first optional pass that is needed for the failure, by bisecting how many of them run. */
    Failure blamed(Failure failure) {
        List<String> passes = Options.optionalPasses();
        int sound = -1;
        int failing = passes.size();
        while (failing - sound > 1) {
            int middle = (sound + failing) / 2;
            if (narrowedTo(failure)
                    .failuresOf(List.of(failure.kernel()), passes.subList(middle, passes.size()))
                    .stream()
                    .anyMatch(failure::isLike)) {
                failing = middle;
            } else {
                sound = middle;
            }
        }
        String verdict = failing == 0
                ? "No optional pass is guilty: look at lowering, the required passes, the printer and the driver."
                : "The first guilty pass is " + passes.get(failing - 1) + ".";
        return new Failure(failure.kernel(), failure.where(), failure.kind(), failure.detail() + "\n" + verdict);
    }

    private List<Failure> failuresOf(List<RandomKernel> kernels, List<String> disabled) {
        List<String> options = List.of(
                "-Aweft.targets=" + String.join(",", targets()),
                "-Aweft.disable=" + String.join(",", disabled),
                "-Aweft.stats");
        try (Batch batch = new Batch(kernels, options)) {
            for (RandomKernel kernel : batch.compiled()) {
                tally.compiled(batch.changingPasses(kernel));
            }
            batch.rewriteOpenClC(sabotage);
            List<Failure> failures = new ArrayList<>(batch.failures());
            Map<RandomKernel, Outcome> expected = run(batch, batch.compiled(), ORACLE, failures);
            for (String id : deviceIds) {
                run(batch, List.copyOf(expected.keySet()), id, failures)
                        .forEach((kernel, outcome) -> outcome.differenceFrom(expected.get(kernel))
                                .ifPresent(difference ->
                                        failures.add(new Failure(kernel, id, Failure.WRONG_RESULT, difference))));
            }
            return failures;
        } catch (IOException thrown) {
            throw new UncheckedIOException(thrown);
        } catch (ReflectiveOperationException thrown) {
            throw new IllegalStateException("No launcher was generated: is weft-processor on the class path?", thrown);
        }
    }

    /** A kernel that breaks is added to the failures, and left out of the result. */
    private Map<RandomKernel, Outcome> run(Batch batch, List<RandomKernel> kernels, String id, List<Failure> failures)
            throws ReflectiveOperationException {
        Map<RandomKernel, Outcome> outcomes = new LinkedHashMap<>();
        // The other families' launches come both ways, and these have only one.
        Map<Boolean, List<RandomKernel>> byPlainness = kernels.stream()
                .collect(Collectors.groupingBy(
                        kernel -> kernel.family().hasOneLaunch() && kernel.seed() % 2 == 1,
                        TreeMap::new,
                        Collectors.toList()));
        for (Map.Entry<Boolean, List<RandomKernel>> part : byPlainness.entrySet()) {
            DevicePolicy policy = part.getKey() ? DevicePolicy.NO_SHORTCUTS : DevicePolicy.EAGER_SHORTCUTS;
            try (Device device = Device.open(id, DeviceOptions.fromEnvironment().with(policy, true))) {
                for (RandomKernel kernel : part.getValue()) {
                    Launcher launcher =
                            new Launcher(batch.launchers(kernel), device, id.equals(ORACLE) ? new Tally() : tally);
                    switch (kernel.family().run(kernel, launcher)) {
                        case Outcome.Broke(String message) -> failures.add(Failure.ofMessage(kernel, id, message));
                        case Outcome outcome -> outcomes.put(kernel, outcome);
                    }
                }
            }
        }
        return outcomes;
    }
}
