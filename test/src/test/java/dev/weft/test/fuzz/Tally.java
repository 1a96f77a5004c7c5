package dev.weft.test.fuzz;

import dev.weft.backend.CompiledKernel;
import dev.weft.processor.driver.Options;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a run of random kernels has covered. Any thread may add to it. */
final class Tally {
    private static final List<String> VERSIONS = List.of("kernel", "proved twin", "tuned twin");

    private final Map<String, Integer> passes = new TreeMap<>();

    /** By device: the launches of each version, then how many of each faulted. */
    private final Map<String, int[]> launches = new TreeMap<>();

    private int kernels;

    synchronized void compiled(List<String> changingPasses) {
        kernels++;
        changingPasses.forEach(pass -> passes.merge(pass, 1, Integer::sum));
    }

    synchronized void launched(String device, CompiledKernel kernel, boolean faulted) {
        int[] counts = launches.computeIfAbsent(device, _ -> new int[2 * VERSIONS.size()]);
        int version = kernel.isTuned() ? 2 : kernel.isShortcut() ? 1 : 0;
        counts[version]++;
        counts[VERSIONS.size() + version] += faulted ? 1 : 0;
    }

    synchronized int kernelsChangedBy(String pass) {
        return passes.getOrDefault(pass, 0);
    }

    synchronized double shareOfTwins(String device) {
        int[] counts = launches.get(device);
        return (double) (counts[1] + counts[2]) / (counts[0] + counts[1] + counts[2]);
    }

    @Override
    public synchronized String toString() {
        StringBuilder text = new StringBuilder("Of " + kernels + " kernels, each optional pass changed:\n");
        Options.optionalPasses().forEach(pass -> text.append("%9d  %s\n".formatted(kernelsChangedBy(pass), pass)));
        launches.forEach((device, counts) -> {
            text.append("Launches on " + device + ":\n");
            for (int version = 0; version < VERSIONS.size(); version++) {
                text.append("%9d  %s, of which %d faulted\n"
                        .formatted(counts[version], VERSIONS.get(version), counts[VERSIONS.size() + version]));
            }
        });
        return text.toString();
    }
}
