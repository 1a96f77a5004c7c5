package dev.weft.processor.launcher;

import dev.weft.processor.analysis.CheckedValues;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.pass.PassManager;
import dev.weft.processor.target.Target;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Says why each version of a kernel keeps its checks, and what the optimiser did to it, for reports and plans.
 *
 * @param route the stage of a tile kernel's route, and otherwise empty
 */
public record Explanation(LoweredKernel kernel, PassManager passes, String route) {
    /** The passes whose work a user can foresee or prevent. {@code docs/profiling.md} says what each does. */
    public static final Set<String> NOTABLE = Set.of(
            "batch-loops",
            "convert-branches",
            "hoist-invariants",
            "jam-items",
            "jam-loops",
            "partition-rows",
            "predicate-loops",
            "schedule",
            "speculate-arithmetic",
            "split-private-arrays",
            "unroll-loops",
            "vectorize-accesses",
            "write-out-loops");

    void tell(LoweredKernel.Version version, DescriptionWriter description) {
        KernelIr shared = version.shared();
        List<FaultSite> sites = shared.abi().faultSites();
        Map<FaultSite, Set<String>> loaded = CheckedValues.loadedFrom(shared.body());
        Map<String, List<Integer>> byReason = new LinkedHashMap<>();
        for (int number = 0; number < sites.size(); number++) {
            FaultSite site = sites.get(number);
            byReason.computeIfAbsent(reason(site, loaded.getOrDefault(site, Set.of())), _ -> new ArrayList<>())
                    .add(number);
        }
        byReason.forEach((reason, numbers) -> say(description, "checksStay", reason, numbers));

        String suffix =
                shared.isTuned() ? " tuned twin" : shared.isTwin() ? " twin" : route.isEmpty() ? "" : " " + route;
        for (Target target : version.lowered().keySet()) {
            say(
                    description,
                    "optimised",
                    target.id(),
                    passes.changing(Set.of(route.isEmpty() ? "kernel" : route, target.id() + suffix), NOTABLE));
        }
    }

    private String reason(FaultSite site, Set<String> arrays) {
        if (kernel.twins().stream()
                .anyMatch(twin -> !twin.shared().abi().faultSites().contains(site))) {
            return "a twin drops it, for launches in which it cannot fail";
        } else if (!arrays.isEmpty()) {
            return "it depends on what is loaded from " + String.join(" and ", arrays);
        }
        return kernel.twins().isEmpty()
                ? "the kernel has no twin, for want of a proof or of a saving"
                : "the host cannot prove it from the arguments and the range";
    }

    private static void say(DescriptionWriter description, String fact, String subject, List<?> items) {
        if (!items.isEmpty()) {
            description.say(
                    fact, Stream.concat(Stream.of(subject), items.stream()).toArray());
        }
    }
}
