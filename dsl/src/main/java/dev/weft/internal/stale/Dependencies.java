package dev.weft.internal.stale;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.UnsupportedKernelException;
import dev.weft.backend.KernelFacts;
import dev.weft.spi.KernelDescription;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a kernel's description that says what was compiled into it, to be compared with what is on the class path now. A class that is absent altogether
 * has no newer version for the kernel to disagree with.
 */
public abstract class Dependencies implements KernelDescription {
    private static final List<String> HEADERS =
            List.of("weft-device-code 1", "weft-device-code 2", "weft-device-code 3");

    private final ClassPath classPath;
    private final Map<String, Snapshot> snapshots = new LinkedHashMap<>();
    private final Map<String, String> deviceCode = new HashMap<>();
    private final Map<String, Map<String, String>> fingerprints = new LinkedHashMap<>();
    private final Map<String, List<String>> enums = new LinkedHashMap<>();
    private final List<Assumption> assumptions = new ArrayList<>();
    private final List<HostValue> hostValues = new ArrayList<>();
    private final Map<List<String>, Table> tables = new LinkedHashMap<>();
    private @Nullable String factory;

    protected Dependencies(ClassLoader loader) {
        classPath = new ClassPath(loader);
    }

    @Override
    public void compiledFrom(String className, String storedAs, String... members) {
        Snapshot snapshot = snapshots.get(storedAs);
        if (snapshot == null) {
            snapshot = new Snapshot(storedAs, ClassPath.packageOf(className));
            snapshots.put(storedAs, snapshot);
        }
        snapshot.use(ClassPath.simpleName(className), List.of(members));
        deviceCode.put(className, snapshot.deviceCodeOf(ClassPath.simpleName(className)));
    }

    @Override
    public void dependsOn(String className, String member, String fingerprint) {
        if (!isWefts(className)) {
            fingerprints.computeIfAbsent(className, _ -> new LinkedHashMap<>()).put(member, fingerprint);
        }
    }

    @Override
    public void dependsOnEnum(String className, String... constants) {
        enums.put(className, List.of(constants));
    }

    @Override
    public void dependsOnConstant(String className, String name, String value) {
        assumptions.add(new Assumption.ConstantValue(className, name, value));
    }

    @Override
    public void dependsOnInherited(String className, String member, String from) {
        assumptions.add(new Assumption.Inherits(className, member, from));
    }

    @Override
    public void dependsOnTable(String className, String path, boolean isApproximate, String... numbers) {
        tables.computeIfAbsent(List.of(className, path), _ -> new Table(classPath, className, path, isApproximate))
                .allow(Stream.of(String.join(" ", numbers).split(" "))
                        .mapToLong(Long::parseLong)
                        .toArray());
    }

    @Override
    public void dependsOnSealed(String className, String... cases) {
        assumptions.add(new Assumption.Permits(className, List.of(cases)));
    }

    @Override
    public void dependsOnRecord(String className, String components, String types, String... implicit) {
        assumptions.add(new Assumption.PlainRecord(className, components, types, List.of(implicit)));
    }

    @Override
    public void specializedFor(String method) {
        factory = method;
    }

    @Override
    public void hostValue(String className, String path, boolean isWatched) {
        hostValues.add(new HostValue(classPath, className, path, isWatched));
    }

    public List<HostValue> hostValues() {
        return List.copyOf(hostValues);
    }

    /** Those that must be looked at again by each launch. */
    public List<Table> tables() {
        return List.copyOf(tables.values());
    }

    /** A later Weft may have other code, but runs what an earlier one compiled. */
    private static boolean isWefts(String className) {
        return className.matches("dev\\.weft\\.(internal\\.library\\.)?[^.]+")
                || className.startsWith("dev.weft.algorithms.");
    }

    public void requireUnchanged(KernelFacts kernel) {
        for (Map.Entry<String, Map<String, String>> used : fingerprints.entrySet()) {
            requireFingerprints(kernel, used.getKey(), used.getValue());
        }
        for (Map.Entry<String, List<String>> used : enums.entrySet()) {
            Class<?> type = classPath.load(used.getKey()).orElse(null);
            if (type != null && !(type.isEnum() && constantsOf(type).equals(used.getValue()))) {
                throw stale(kernel, "the constants of " + used.getKey() + " have changed");
            }
        }
        for (Assumption assumption : assumptions) {
            Optional<String> change = assumption.change(classPath);
            if (change.isPresent()) {
                throw new UnsupportedKernelException(kernel.name() + " is stale: " + change.get() + ". Recompile "
                        + source(kernel) + ", and any device code that it calls which uses that.");
            }
        }
        for (Snapshot snapshot : snapshots.values()) {
            Optional<String> change = snapshot.change(classPath, snapshots.values());
            if (change.isPresent()) {
                throw new UnsupportedKernelException(kernel.name() + " is stale: " + change.get()
                        + " was changed and rebuilt without Weft's processor. Rebuild it and the kernel with the"
                        + " processor on: use Weft's Maven plugin, or javac -proc:full, or turn on annotation processing"
                        + " in the IDE.");
            }
        }
    }

    private void requireFingerprints(KernelFacts kernel, String className, Map<String, String> members) {
        String resource = deviceCode.getOrDefault(className, "META-INF/weft/" + className + ".weft");
        byte[] stored = classPath.read(resource).orElse(null);
        if (stored == null) {
            if (classPath.load(className).isPresent()) {
                throw stale(kernel, className + " has lost its device code, " + resource + ",");
            }
            return;
        }
        String text = new String(stored, UTF_8);
        String header = text.lines().findFirst().orElse("");
        if (!HEADERS.contains(header)) {
            throw new UnsupportedKernelException(kernel.name() + " uses " + resource + ", which starts with '" + header
                    + "', but this Weft reads formats up to '" + HEADERS.getLast()
                    + "'. Use a Weft at least as new as the weft-processor that compiled it.");
        }
        Set<String> current = text.lines().takeWhile(line -> !line.isEmpty()).collect(Collectors.toSet());
        members.forEach((member, fingerprint) -> {
            if (!current.contains(fingerprint + " " + member)) {
                throw stale(kernel, member + " in " + className + " has changed");
            }
        });
    }

    private static List<String> constantsOf(Class<?> type) {
        return Arrays.stream(type.getEnumConstants())
                .map(constant -> ((Enum<?>) constant).name())
                .toList();
    }

    /** A template's copy is in its caller's build. */
    private String source(KernelFacts kernel) {
        return factory != null ? factory : kernel.declaredAt().file();
    }

    private UnsupportedKernelException stale(KernelFacts kernel, String change) {
        return new UnsupportedKernelException(kernel.name() + " is stale: " + change
                + " since the kernel was compiled. Recompile " + source(kernel) + ".");
    }
}
