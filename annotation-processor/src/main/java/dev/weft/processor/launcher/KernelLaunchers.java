package dev.weft.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import dev.weft.processor.model.Signature;
import dev.weft.processor.model.Witness;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;

/** The two launchers and the two plans of one kernel. They are as generic as it is. */
final class KernelLaunchers extends LauncherMethod {
    private static final ClassName DEVICE = ClassName.get("dev.weft", "Device");
    private static final ClassName QUEUE = DEVICE.peerClass("CommandQueue");
    private static final ClassName RANGE = DEVICE.peerClass("Range");
    private static final ClassName PLAN = DEVICE.peerClass("LaunchPlan");
    private static final ClassName WORK_ITEM = DEVICE.peerClass("WorkItem");

    private final int number;
    private final List<Signature> instances;
    private final List<List<Witness>> witnesses;

    /** The parameter that makes it a template. */
    private final Optional<ParameterSpec> open;

    private final String device;
    private final String range;

    KernelLaunchers(
            GeneratedNames names,
            ExecutableElement method,
            boolean ownerIsPublic,
            int number,
            List<Signature> instances) {
        super(names, method, ownerIsPublic);
        this.number = number;
        this.instances = instances;
        witnesses = witnesses(instances.stream().map(Signature::parameters).toList());
        List<Signature.Parameter> declared = instances.getFirst().parameters();
        for (int i = 0; i < declared.size(); i++) {
            VariableElement parameter = method.getParameters().get(i + 1);
            TypeName type = TypeName.get(parameter.asType());
            declare(
                    parameter,
                    declared.get(i) instanceof Signature.Open ? ParameterizedTypeName.get(SPECIALIZED, type) : type);
        }
        open = IntStream.range(0, declared.size())
                .filter(i -> declared.get(i) instanceof Signature.Open)
                .mapToObj(parameters::get)
                .findFirst();
        device = variables.newName("device");
        range = variables.newName("range");
    }

    @Override
    String tag() {
        return "kernel";
    }

    @Override
    List<MethodSpec> entryPoints() {
        return List.of(onDevice(), onQueue(), plan(false), plan(true));
    }

    private MethodSpec onDevice() {
        String arguments =
                parameters.stream().map(parameter -> ", " + parameter.name()).collect(Collectors.joining());
        return launcher(DEVICE, device, "the device whose default queue runs it")
                .addStatement("$T.$L($L.defaultQueue(), $L$L)", names.launchers(), name, device, range, arguments)
                .build();
    }

    private MethodSpec onQueue() {
        String queue = variables.newName("queue");
        String launch = variables.newName("launch");
        String item = variables.newName("item");
        MethodSpec.Builder result = launcher(QUEUE, queue, "the queue that runs it")
                .addStatement("$T $L", LAUNCH, launch)
                .addCode(chooseCode((signature, code) -> CodeBlock.builder()
                        .addStatement("$L = $T.begin($L, $L, $L)", launch, LAUNCH, code, queue, range)
                        .add(passing(signature, launch))
                        .build()));
        String arguments = keep(instances.getFirst().parameters(), launch + ".callsMethod()", result).stream()
                .map(value -> ", " + value + (open.map(ParameterSpec::name).equals(Optional.of(value)) ? ".get()" : ""))
                .collect(Collectors.joining());
        return result.addStatement(
                        "$1L.submit($1L.callsMethod() ? $2L -> $3T.$4L($6L$5L) : null)",
                        launch,
                        item,
                        names.owner(),
                        name,
                        arguments,
                        switch (instances.getFirst().item()) {
                            case WORK -> CodeBlock.of("($T) $L", WORK_ITEM, item);
                            case GROUP -> CodeBlock.of("$L", item);
                            case TILE -> CodeBlock.of("$T.tileItem($L)", LAUNCH, item);
                        })
                .build();
    }

    private CodeBlock passing(Signature instance, String launch) {
        CodeBlock code = pass(
                instance.parameters(),
                parameters.stream().map(ParameterSpec::name).toList(),
                launch);
        List<ParameterSpec> taken = Stream.concat(
                        Stream.of(ParameterSpec.builder(LAUNCH, launch).build()), parameters.stream())
                .toList();
        return instances.size() == 1 ? code : CodeBlock.of("$L;\n", outline(TypeName.VOID, taken, code));
    }

    private MethodSpec.Builder launcher(ClassName where, String place, String meaning) {
        MethodSpec.Builder result = start(name)
                .addJavadoc("Enqueues {@code $L}, and returns without waiting for it.\n\n", name)
                .addJavadoc("@param $L $L\n@param $L the items to run\n", place, meaning, range)
                .addParameter(where, place)
                .addParameter(RANGE, range);
        document(withParameters(result), parameters, "passed to the kernel");
        return result;
    }

    private MethodSpec plan(boolean ranged) {
        MethodSpec.Builder plan = start(name + "Plan")
                .addJavadoc("Says how {@code $L} would be launched, without launching it.\n\n", name)
                .addJavadoc("@param $L where\n", device)
                .returns(PLAN)
                .addParameter(DEVICE, device);
        if (ranged) {
            plan.addJavadoc("@param $L over which items\n", range).addParameter(RANGE, range);
        }
        List<ParameterSpec> choosing = parameters.stream()
                .filter(parameter -> open.equals(Optional.of(parameter))
                        || witnesses.getFirst().stream()
                                .anyMatch(witness ->
                                        parameters.get(witness.parameter()).equals(parameter)))
                .toList();
        document(plan.addParameters(choosing), choosing, "chooses the code");
        return plan.addJavadoc("@return the plan\n")
                .addCode(chooseCode((_, code) -> CodeBlock.builder()
                        .addStatement("return $T.plan($L, $L$L)", LAUNCH, code, device, ranged ? ", " + range : "")
                        .build()))
                .build();
    }

    /** The body is given an instance and the expression of its code. */
    private CodeBlock chooseCode(BiFunction<Signature, CodeBlock, CodeBlock> body) {
        Optional<CodeBlock> caller = open.map(parameter -> specialization(parameter.name()));
        List<Case> cases = IntStream.range(0, instances.size())
                .mapToObj(i -> {
                    Signature signature = instances.get(i);
                    Stream<CodeBlock> tests = Stream.concat(
                            tests(witnesses.get(i)),
                            caller.map(value -> CodeBlock.of("$L.has($S)", value, signature.key())).stream());
                    CodeBlock code = caller.map(value -> CodeBlock.of("$L.code($S)", value, signature.key()))
                            .orElseGet(() -> CodeBlock.of("$T.CODE", names.code(signature, number)));
                    return new Case(tests.toList(), body.apply(signature, code));
                })
                .toList();
        String template = instances.getFirst().method().toString();
        CodeBlock failure = caller.map(value -> CodeBlock.of("$L.notCompiledFor($S)", value, template))
                .orElseGet(this::mismatch);
        return requireWitnesses(
                        witnesses,
                        instances.stream().map(Signature::typeArguments).toList())
                .toBuilder()
                .add(choose(cases, failure))
                .build();
    }
}
