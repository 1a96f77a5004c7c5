package dev.weft.cli;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Holds the layers that {@code docs/contributing/architecture.md} lists. */
class ArchitectureTest {
    private static final JavaClasses WEFT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.weft");

    /** Its interfaces are sealed to their implementations, and its factories call those, so it is outside the layers. */
    private static final String[] SURFACE = {"dev.weft", "dev.weft.backend", "dev.weft.spi"};

    @Test
    void theCompiler() {
        assertLayers("dev.weft.processor", """
                model
                ir
                analysis pass
                check opt
                legalize version
                cpu gpu tile
                lower target
                front target.jvm target.lanes target.opencl target.ptx target.spirv target.tensorcore
                store
                launcher
                driver
                .
                """);
    }

    @Test
    void theRunTime() {
        assertLayers("dev.weft.internal", """
                cache library threads profile stale fault
                driver
                queue
                memory
                array
                foreign
                kernel
                launch
                device
                tune
                """);
    }

    @Test
    void theAlgorithms() {
        assertLayers("dev.weft.algorithms", """
                internal internal.element internal.random internal.scratch
                internal.move internal.scan
                internal.fft internal.reduce
                internal.matmul internal.sort internal.tensor
                internal.table
                .
                """);
    }

    @Test
    void noOtherPackagesAreInACycle() {
        slices().matching("dev.weft.(**)").should().beFreeOfCycles().check(WEFT.that(resideOutsideOfPackages(SURFACE)));
    }

    @Test
    void theCompilerSharesNothingWithTheRunTimeThatChecksIt() {
        noClasses()
                .that()
                .resideInAPackage("dev.weft.processor..")
                .should()
                .dependOnClassesThat(resideInAPackage("dev.weft..").and(resideOutsideOfPackage("dev.weft.processor..")))
                .check(WEFT);
    }

    /** On the module path, users would have to enable native access for each back end that did. */
    @Test
    void noBackEndCallsARestrictedMethod() {
        noClasses()
                .that()
                .resideInAPackage("dev.weft.backend..")
                .should()
                .callMethodWhere(target(annotatedWith("jdk.internal.javac.Restricted")))
                .check(WEFT);
    }

    /** Each line is a layer of the root's packages, which may use only those on earlier lines. A dot is the root itself. */
    private static void assertLayers(String root, String layers) {
        List<String> below = new ArrayList<>();
        for (String layer : layers.lines().toList()) {
            List<String> packages = List.of(layer.split(" ", -1)).stream()
                    .map(name -> name.equals(".") ? root : root + "." + name)
                    .toList();
            for (String name : packages) {
                noClasses()
                        .that()
                        .resideInAPackage(name)
                        .should()
                        .dependOnClassesThat(resideInAPackage(root + "..")
                                .and(resideOutsideOfPackage(name))
                                .and(resideOutsideOfPackages(below.toArray(String[]::new))))
                        .check(WEFT);
            }
            below.addAll(packages);
        }
        Set<String> all = WEFT.stream()
                .map(JavaClass::getPackageName)
                .filter(name -> name.startsWith(root))
                .collect(Collectors.toCollection(TreeSet::new));
        assertEquals(all, new TreeSet<>(below), "every package has a layer");
    }
}
