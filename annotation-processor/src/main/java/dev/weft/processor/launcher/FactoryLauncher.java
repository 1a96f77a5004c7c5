package dev.weft.processor.launcher;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import dev.weft.processor.model.Factory;
import dev.weft.processor.model.Witness;
import java.util.List;
import java.util.stream.IntStream;
import javax.lang.model.element.ExecutableElement;

/** The method that stands for a {@code @Specialize} method, and gives what templates' launchers take. */
final class FactoryLauncher extends LauncherMethod {
    private final int number;
    private final List<Factory> instances;
    private final String launch;

    FactoryLauncher(
            GeneratedNames names,
            ExecutableElement method,
            boolean ownerIsPublic,
            int number,
            List<Factory> instances) {
        super(names, method, ownerIsPublic);
        this.number = number;
        this.instances = instances;
        method.getParameters().forEach(parameter -> declare(parameter, TypeName.get(parameter.asType())));
        launch = variables.newName("launch");
    }

    @Override
    String tag() {
        return "factory" + number;
    }

    @Override
    List<MethodSpec> entryPoints() {
        MethodSpec.Builder result = start(name)
                .addJavadoc("The result of {@code $L}, for the launchers of the kernels that take it.\n\n", name)
                .returns(ParameterizedTypeName.get(SPECIALIZED, TypeName.get(method.getReturnType())));
        document(withParameters(result), parameters, "passed to each launch");
        List<String> values = keep(instances.getFirst().parameters(), "", result);
        List<List<Witness>> witnesses =
                witnesses(instances.stream().map(Factory::parameters).toList());
        List<Case> cases = IntStream.range(0, instances.size())
                .mapToObj(i -> new Case(tests(witnesses.get(i)).toList(), result(instances.get(i), values)))
                .toList();
        return List.of(result.addJavadoc("@return the specialisation\n")
                .addCode(requireWitnesses(
                        witnesses,
                        instances.stream().map(Factory::typeArguments).toList()))
                .addCode(choose(cases, mismatch()))
                .build());
    }

    private CodeBlock result(Factory factory, List<String> values) {
        String arguments = String.join(", ", values);
        return CodeBlock.builder()
                .add("return new $T<>($S, ", SPECIALIZATION, factory.method())
                .add("() -> $T.$L($L), ", names.owner(), name, arguments)
                .add("$T::$L, ", names.code(), GeneratedNames.lookup(factory, number))
                .beginControlFlow("$L ->", launch)
                .add(pass(factory.parameters(), values, launch))
                .unindent()
                .add("});\n")
                .build();
    }
}
