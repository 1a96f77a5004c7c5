package dev.weft.internal.kernel;

import dev.weft.backend.KernelFacts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** What the compiler said of one version of a kernel, for reports and plans. Nothing changes it once the kernel has loaded. */
public final class CompilerNotes {
    private final Map<Integer, String> reasons = new HashMap<>();
    private final Map<String, List<String>> optimisations = new TreeMap<>();

    public static String nameOfVersion(boolean isTwin, boolean isTuned) {
        return isTuned ? "tuned twin" : isTwin ? "proved twin" : "as written";
    }

    void checksStay(String reason, int[] sites) {
        for (int site : sites) {
            reasons.put(site, reason);
        }
    }

    void optimised(String target, String[] passes) {
        optimisations.put(target, List.of(passes));
    }

    public List<String> optimisations(String target) {
        return optimisations.getOrDefault(target, List.of());
    }

    public List<String> checks(KernelFacts facts) {
        List<KernelFacts.FaultSite> sites = facts.faultSites();
        return IntStream.range(0, sites.size())
                .mapToObj(site -> subject(sites.get(site)) + " at "
                        + sites.get(site).at() + ": " + reasons.getOrDefault(site, "recompile the kernel to learn why"))
                .toList();
    }

    private static String subject(KernelFacts.FaultSite site) {
        return switch (site.kind()) {
            case INDEX, VIEW_INDEX, OFFSET_INDEX -> "the index into " + site.subject();
            case MISALIGNED -> "the alignment in " + site.subject();
            case DIVISION_BY_ZERO -> "the divisor";
            case ASSERTION -> "the assertion";
            case ARGUMENT -> "\"" + site.subject() + "\"";
        };
    }

    /** Gives a heading and a text for each check, and for each set of targets that were optimised alike. */
    public void rows(KernelFacts facts, BiConsumer<String, String> row) {
        List<String> checks = checks(facts);
        (checks.isEmpty() ? List.of("none") : checks).forEach(check -> row.accept("Check", check));
        Map<List<String>, List<String>> alike = new LinkedHashMap<>();
        optimisations.forEach((target, passes) ->
                alike.computeIfAbsent(passes, _ -> new ArrayList<>()).add(target));
        alike.forEach((passes, targets) ->
                row.accept("Optimised", String.join(", ", passes) + " (" + String.join(", ", targets) + ")"));
    }
}
