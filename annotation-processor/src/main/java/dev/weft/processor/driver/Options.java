package dev.weft.processor.driver;

import dev.weft.processor.pass.Pass;
import dev.weft.processor.pass.PassManager;
import dev.weft.processor.target.Target;
import dev.weft.processor.target.jvm.JavaTarget;
import dev.weft.processor.target.lanes.LanesTarget;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The processor's options. Lists are read as people write them, such as {@code OpenCL C, spirv}. */
public record Options(List<Target> targets, PassManager.Options passes) {
    public static final String TARGETS = "weft.targets";
    public static final String VERIFY = "weft.verify";
    public static final String DISABLE = "weft.disable";
    public static final String DUMP = "weft.dump";
    public static final String STATS = "weft.stats";

    /** After an error. */
    static final Options NONE = new Options(List.of(), new PassManager.Options(false, Set.of(), Set.of()));

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    static Options of(Map<String, ? extends @Nullable String> given) {
        List<String> ids =
                KernelCompiler.TARGETS.stream().map(Options::choice).distinct().toList();
        Set<String> chosen = given.containsKey(TARGETS) ? names(given, TARGETS, "a target", ids) : Set.copyOf(ids);
        if (chosen.isEmpty()) {
            throw refusal(TARGETS, "names no target", ids);
        }
        List<String> passes =
                KernelCompiler.allPasses().map(Pass::name).distinct().toList();
        Set<String> dumped = names(given, DUMP, "a pass", passes);
        return new Options(
                KernelCompiler.TARGETS.stream()
                        .filter(target -> chosen.contains(choice(target)))
                        .toList(),
                new PassManager.Options(
                        isOn(given, VERIFY),
                        names(given, DISABLE, "an optional pass", optionalPasses()),
                        given.containsKey(DUMP) && dumped.isEmpty() ? Set.copyOf(passes) : dumped,
                        isOn(given, STATS)));
    }

    /** What chooses a target. The code for lanes comes with the Java, since it is of no use alone. */
    private static String choice(Target target) {
        return (target.equals(LanesTarget.TARGET) ? JavaTarget.TARGET : target).id();
    }

    private static boolean isOn(Map<String, ? extends @Nullable String> given, String option) {
        return given.containsKey(option)
                && !names(given, option, "a switch", List.of("true", "false")).contains("false");
    }

    /** In the order in which they first run. */
    public static List<String> optionalPasses() {
        return KernelCompiler.allPasses()
                .filter(Pass::isOptional)
                .map(Pass::name)
                .distinct()
                .toList();
    }

    private static Set<String> names(
            Map<String, ? extends @Nullable String> given, String option, String what, List<String> known) {
        String list = Objects.requireNonNullElse(given.get(option), "")
                .toLowerCase(Locale.ROOT)
                .replaceAll("opencl([\\s_-]*c\\b)?", "opencl-c")
                .replaceAll("spir[\\s_-]*v", "spir-v");
        Set<String> names = new HashSet<>();
        for (String word : list.split("[\\s,;]+", -1)) {
            if (known.contains(word)) {
                names.add(word);
            } else if (!word.isEmpty()) {
                throw refusal(option, "has \"" + word + "\", which is not " + what, known);
            }
        }
        return names;
    }

    private static IllegalArgumentException refusal(String option, String problem, List<String> known) {
        String choices = String.join(", ", known.subList(0, known.size() - 1)) + " and " + known.getLast();
        return new IllegalArgumentException(
                "-A" + option + " " + problem + "; list some of " + choices + ", or leave it out");
    }
}
