package dev.weft.projects;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiCompatibilityChangeType;
import japicmp.model.JApiConstructor;
import java.io.File;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares the public API with the released one, by japicmp. {@code released-api.jar} has that release's class files. */
class ApiTest {
    private static final List<JApiCmpArchive> RELEASED = List.of(archive("src/test/resources/released-api.jar"));
    private static final List<JApiCmpArchive> CURRENT = Stream.of("weft-dsl", "weft-algorithms", "weft-test")
            .map(artifact -> archive(Project.installed(artifact, "")))
            .toList();

    /** The manual never showed these. CHANGELOG.md says what to use instead. */
    private static final Pattern WITHDRAWN = Pattern.compile(
            "besideCode|KernelFacts\\$LocalParameter|DeviceOptions .*(isStated|levelZeroLoader|openClSpirv)\\(");

    private static JApiCmpArchive archive(String path) {
        return new JApiCmpArchive(new File(path), "");
    }

    @Test
    void whatCompiledAndLinkedAgainstTheReleaseStillDoes() {
        assertEquals(List.of(), breaks(RELEASED, CURRENT));
    }

    @Test
    void aLossIsNoticed() {
        List<String> breaks = breaks(RELEASED, CURRENT.subList(0, 2));
        assertTrue(breaks.contains("dev.weft.test.DeviceTest: CLASS_REMOVED"), breaks::toString);
    }

    private static List<String> breaks(List<JApiCmpArchive> before, List<JApiCmpArchive> after) {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        return new JarArchiveComparator(options)
                .compare(before, after).stream()
                        .filter(type -> type.getOldClass().isPresent())
                        .flatMap(ApiTest::breaks)
                        .filter(WITHDRAWN.asPredicate().negate())
                        .toList();
    }

    private static Stream<String> breaks(JApiClass type) {
        String name = type.getFullyQualifiedName();
        Stream<JApiCompatibility> parts = Stream.of(
                        List.of(type, type.getSuperclass()),
                        type.getInterfaces(),
                        type.getFields(),
                        type.getConstructors(),
                        type.getMethods())
                .flatMap(List::stream);
        // japicmp also lists the constructors that only a package could call.
        parts = parts.filter(part -> !(part instanceof JApiConstructor made
                && made.getAccessModifier().getOldModifier().equals(Optional.of(AccessModifier.PACKAGE_PROTECTED))));
        return parts.flatMap(part -> part.getCompatibilityChanges().stream()
                .filter(change ->
                        !(change.isBinaryCompatible() && change.isSourceCompatible()) && !isHarmless(type, change))
                .map(change -> name + (part instanceof JApiClass ? "" : " " + part) + ": " + change.getType()));
    }

    /** japicmp does not know that nobody else implements or extends these. */
    private static boolean isHarmless(JApiClass type, JApiCompatibilityChange change) {
        return Set.of(
                                JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE,
                                JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_TO_CLASS,
                                JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_SUPERCLASS)
                        .contains(change.getType())
                && (type.getFullyQualifiedName().equals("dev.weft.spi.KernelDescription")
                        || type.getOldClass().orElseThrow().getAttribute("PermittedSubclasses") != null
                        || Modifier.isFinal(type.getOldClass().orElseThrow().getModifiers()));
    }
}
