package dev.weft.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.KernelAbi;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.lower.Dependencies;
import dev.weft.processor.lower.Supplied;
import dev.weft.processor.model.Assumption;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Signature;
import dev.weft.processor.store.Library;
import dev.weft.processor.store.Snapshots;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** Writes the method by which a kernel tells the run time its facts. */
final class DescriptionWriter {
    private static final ClassName DESCRIPTION = ClassName.get("dev.weft.spi", "KernelDescription");
    /** A class file's strings have at most 65,535 bytes. */
    private static final int NUMBERS_IN_A_STRING = 2048;

    private final KernelIr kernel;
    private final KernelSummary summary;
    private final MethodSpec.Builder method = MethodSpec.methodBuilder("describe")
            .addAnnotation(Override.class)
            .addModifiers(Modifier.PROTECTED)
            .addParameter(DESCRIPTION, "kernel");

    DescriptionWriter(KernelIr kernel, KernelSummary summary) {
        this.kernel = kernel;
        this.summary = summary;
        Signature signature = kernel.signature();
        Signature.Options options = signature.options();
        say("declaredAs", signature.name(), kernel.origin());
        if (!options.groupSize().isEmpty()) {
            say("groupSize", options.groupSize().toArray());
        }
        if (options.subGroupSize() != 0) {
            say("subGroupSize", options.subGroupSize());
        }
        summary.assumedWidth()
                .ifPresent(width -> say("assumesSubGroupSize", width.least(), width.most(), width.origin()));
        summary.features().forEach((feature, origin) -> say("uses", constant("Feature", feature.name()), origin));
        kernel.arguments().forEach(this::argument);
        kernel.abi()
                .localArrays()
                .forEach(array -> say(
                        "localArray",
                        array.name(),
                        array.elementBytes(),
                        !array.hasFixedLength(),
                        array.declaration()));
        kernel.abi()
                .faultSites()
                .forEach(site ->
                        say("fault", constant("Fault", site.kind().name()), site.subject(), site.file(), site.line()));
        kernel.abi()
                .printSites()
                .forEach(site -> say(
                        "print",
                        site.format(),
                        site.types().stream()
                                .map(type -> String.valueOf(type.descriptor()))
                                .collect(Collectors.joining())));
    }

    /** Takes the traits that the printers have named. */
    void abi(Set<String> traits) {
        List<Object> words = new ArrayList<>();
        for (boolean packed : List.of(false, true)) {
            words.add(kernel.abi().slots(kernel, packed).stream()
                    .map(KernelAbi.Slot::token)
                    .collect(Collectors.joining(" ")));
        }
        Stream.concat(
                        traits.stream(),
                        Stream.of("FLAT_GROUPS").filter(_ -> kernel.abi().hasFlatGroups()))
                .forEach(trait -> words.add(constant("Trait", trait)));
        say("abi", words.toArray());
    }

    void dependencies(Dependencies dependencies, Library library) {
        kernel.signature().factory().ifPresent(factory -> say("specializedFor", factory.toString()));
        dependencies
                .members()
                .forEach((owner, members) -> say(
                        "compiledFrom",
                        Stream.concat(Stream.of(owner.binaryName(), Snapshots.stem(owner.topLevel())), members.stream())
                                .toArray()));
        dependencies
                .stored()
                .forEach((owner, members) -> members.forEach(
                        member -> say("dependsOn", owner.binaryName(), member, library.fingerprint(owner, member))));
        dependencies
                .enums()
                .forEach(type -> say(
                        "dependsOnEnum",
                        Stream.concat(Stream.of(type.name().binaryName()), type.constants().stream())
                                .toArray()));
        dependencies.assumptions().forEach(this::assumption);
        dependencies.tables().forEach(this::table);
        dependencies.supplied().forEach(this::supplied);
    }

    void spill() {
        List<Variable> spilled = kernel.abi().passing().spilled();
        if (!spilled.isEmpty()) {
            say("spills", spilled.stream().map(kernel.words()::indexOf).toArray());
        }
    }

    private void supplied(Supplied argument) {
        switch (argument) {
            case Supplied.Placeholder(int array, Primitive carrier, boolean isNullable) ->
                say("optionalArray", array, CodeBlock.of("$L.class", carrier.keyword()), isNullable);
            case Supplied.HostValue(ClassRef owner, String path, boolean isWatched) ->
                say("hostValue", owner.binaryName(), path, isWatched);
        }
    }

    private void assumption(Assumption assumption) {
        switch (assumption) {
            case Assumption.ConstantValue(ClassRef owner, String name, String value) ->
                say("dependsOnConstant", owner.binaryName(), name, value);
            case Assumption.Inherits(ClassRef type, String member, ClassRef from) ->
                say("dependsOnInherited", type.binaryName(), member, from.binaryName());
            case Assumption.Permits(ClassRef type, List<ClassRef> cases) ->
                say(
                        "dependsOnSealed",
                        Stream.concat(Stream.of(type), cases.stream())
                                .map(ClassRef::binaryName)
                                .toArray());
            case Assumption.PlainRecord(ClassRef type, List<String> components, String types, List<String> implicit) ->
                say(
                        "dependsOnRecord",
                        Stream.concat(
                                        Stream.of(type.binaryName(), String.join(",", components), types),
                                        implicit.stream())
                                .toArray());
        }
    }

    private void table(Dependencies.Table table) {
        Stream<String> lines = table.numbers().stream()
                .map(String::valueOf)
                .gather(Gatherers.windowFixed(NUMBERS_IN_A_STRING))
                .map(numbers -> String.join(" ", numbers));
        say(
                "dependsOnTable",
                Stream.concat(Stream.of(table.owner().binaryName(), table.path(), table.isApproximate()), lines)
                        .toArray());
    }

    MethodSpec build() {
        return method.build();
    }

    private void argument(Argument argument) {
        switch (argument) {
            case Argument.Scalar scalar ->
                say(
                        "scalar",
                        scalar.name(),
                        scalar.variable().type().primitive().bytes());
            case Argument.Array array -> {
                List<Object> words =
                        new ArrayList<>(List.of(array.name(), array.extents().size()));
                new TreeMap<>(Map.of("READ", summary.read(), "WRITE", summary.written(), "STEERS", summary.trusted()))
                        .forEach((use, memories) -> {
                            if (memories.contains(array.memory())
                                    || (use.equals("READ")
                                            && array.equals(
                                                    kernel.abi().passing().spill()))) {
                                words.add(constant("Use", use));
                            }
                        });
                say("array", words.toArray());
            }
        }
    }

    private static CodeBlock constant(String type, String name) {
        return CodeBlock.of("$T.$L", DESCRIPTION.nestedClass(type), name);
    }

    void say(String fact, Object... arguments) {
        List<CodeBlock> code = Stream.of(arguments)
                .map(argument -> switch (argument) {
                    case String text -> CodeBlock.of("$S", text);
                    case Origin origin ->
                        CodeBlock.of(
                                "$S, $L",
                                origin.position().file(),
                                origin.position().line());
                    default -> CodeBlock.of("$L", argument);
                })
                .toList();
        method.addStatement("kernel.$L($L)", fact, CodeBlock.join(code, ", "));
    }
}
