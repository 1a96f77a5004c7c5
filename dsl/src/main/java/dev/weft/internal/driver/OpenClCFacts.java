package dev.weft.internal.driver;

import dev.weft.OpenClCSupport;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** See {@link OpenClCSupport}. */
public record OpenClCFacts(
        String reason, List<String> versions, Set<String> features, Set<String> extensions, String profile)
        implements OpenClCSupport {

    public OpenClCFacts {
        versions = versions.stream().distinct().sorted().toList();
        features = Collections.unmodifiableSet(new TreeSet<>(features));
        extensions = Collections.unmodifiableSet(new TreeSet<>(extensions));
    }

    public static OpenClCFacts unavailable(String reason) {
        return new OpenClCFacts(reason, List.of(), Set.of(), Set.of(), "");
    }

    @Override
    public boolean isAvailable() {
        return reason.isEmpty();
    }
}
