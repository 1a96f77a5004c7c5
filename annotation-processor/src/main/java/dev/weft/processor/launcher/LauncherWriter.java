package dev.weft.processor.launcher;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.NameAllocator;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;

/** Writes {@code FooKernels}, from the kernels' declarations alone. */
public final class LauncherWriter {
    private static final ClassName DEVICE = ClassName.get("dev.weft", "Device");
    private static final ClassName QUEUE = ClassName.get("dev.weft", "CommandQueue");
    private static final ClassName RANGE = ClassName.get("dev.weft", "Range");
    private static final ClassName PLAN = ClassName.get("dev.weft", "LaunchPlan");
    private static final ClassName WORK_ITEM = ClassName.get("dev.weft", "WorkItem");
    private static final ClassName LAUNCH = ClassName.get("dev.weft.spi", "Launch");

    private final GeneratedNames names;
    private final TypeSpec.Builder type;
    private final boolean ownerIsPublic;
    private boolean isPublic;

    public LauncherWriter(GeneratedNames names, boolean ownerIsPublic) {
        this.names = names;
        this.ownerIsPublic = ownerIsPublic;
        // The user's declarations have been warned of already. The item is cast so that no overload can take the call.
        type = TypeSpec.classBuilder(names.launchers())
                .addJavadoc(
                        "Launches the kernels of {@code $L}.\n", names.owner().simpleName())
                .addAnnotation(AnnotationSpec.builder(SuppressWarnings.class)
                        .addMember(
                                "value",
                                "{$S, $S, $S, $S, $S, $S, $S}",
                                "auxiliaryclass",
                                "cast",
                                "deprecation",
                                "exports",
                                "rawtypes",
                                "removal",
                                "unchecked")
                        .build())
                .addModifiers(Modifier.FINAL)
                .addMethod(MethodSpec.constructorBuilder()
                        .addModifiers(Modifier.PRIVATE)
                        .build());
    }

    public TypeSpec build() {
        return (isPublic ? type.addModifiers(Modifier.PUBLIC) : type).build();
    }

    public void add(ExecutableElement method, int number, Signature signature) {
        Kernel kernel = new Kernel(method, names.code(method.getSimpleName().toString(), number), signature);
        isPublic |= kernel.isPublic;
        kernel.addLaunchers();
        kernel.addPlan(false);
        kernel.addPlan(true);
    }

    private final class Kernel {
        private final String name;
        private final ClassName code;
        private final Signature signature;
        private final boolean isPublic;
        private final NameAllocator variables = new NameAllocator();
        private final List<ParameterSpec> parameters = new ArrayList<>();

        Kernel(ExecutableElement method, ClassName code, Signature signature) {
            this.name = method.getSimpleName().toString();
            this.code = code;
            this.signature = signature;
            isPublic = ownerIsPublic && method.getModifiers().contains(Modifier.PUBLIC);
            // A variable would hide a class of the same name.
            Stream.of(
                            "Launch",
                            "Float",
                            "Double",
                            "Object",
                            "Objects",
                            names.owner().topLevelClassName().simpleName(),
                            names.code().simpleName(),
                            names.launchers().simpleName())
                    .forEach(variables::newName);
            method.getParameters().stream()
                    .skip(1)
                    .forEach(parameter -> parameters.add(ParameterSpec.builder(
                                    TypeName.get(parameter.asType()),
                                    variables.newName(parameter.getSimpleName().toString()))
                            .build()));
        }

        void addLaunchers() {
            String device = variables.newName("device");
            String queue = variables.newName("queue");
            String range = variables.newName("range");
            String arguments = parameters.stream()
                    .map(parameter -> ", " + parameter.name())
                    .collect(Collectors.joining());
            type.addMethod(launcher(DEVICE, device, range, "the device whose default queue runs it")
                    .addStatement("$T.$L($L.defaultQueue(), $L$L)", names.launchers(), name, device, range, arguments)
                    .build());

            MethodSpec.Builder onQueue = launcher(QUEUE, queue, range, "the queue that runs it");
            String launch = variables.newName("launch");
            String item = variables.newName("item");
            onQueue.addStatement("$1T $2L = $1T.begin($3T.CODE, $4L, $5L)", LAUNCH, launch, code, queue, range);
            for (int i = 0; i < parameters.size(); i++) {
                pass(signature.parameters().get(i), parameters.get(i).name(), launch, onQueue);
            }
            onQueue.addStatement(
                    "$1L.submit($1L.callsMethod() ? $2L -> $3T.$4L($6L$2L$5L) : null)",
                    launch,
                    item,
                    names.owner(),
                    name,
                    arguments,
                    signature.groups() ? "" : CodeBlock.of("($T) ", WORK_ITEM));
            type.addMethod(onQueue.build());
        }

        private MethodSpec.Builder launcher(ClassName where, String place, String range, String meaning) {
            MethodSpec.Builder method = start(name)
                    .addJavadoc("Enqueues {@code $L}, and returns without waiting for it.\n\n", name)
                    .addJavadoc("@param $L $L\n@param $L the items to run\n", place, meaning, range)
                    .addParameter(where, place)
                    .addParameter(RANGE, range)
                    .addParameters(parameters);
            parameters.forEach(parameter -> method.addJavadoc("@param $L passed to the kernel\n", parameter.name()));
            return method;
        }

        private void pass(Signature.Parameter parameter, String value, String launch, MethodSpec.Builder method) {
            switch (parameter) {
                case Signature.Scalar scalar ->
                    method.addStatement("$L.scalar($L)", launch, bits(scalar.type(), value));
                case Signature.Choice _ -> method.addStatement("$L.scalar($L.ordinal())", launch, value);
                case Signature.Array array ->
                    method.addStatement("$L.$L($L)", launch, array.type().rank() == 0 ? "array" : "view", value);
                case Signature.Aggregate record ->
                    record.components()
                            .forEach(component ->
                                    pass(component, value + "." + component.name() + "()", launch, method));
                case Signature.Variants sealed -> passCase(sealed.cases(), value, launch, method);
            }
        }

        /** It is held as an object, since its type arguments may rule out a case that the kernel still has room for. */
        private void passCase(List<Signature.Variant> cases, String value, String launch, MethodSpec.Builder method) {
            String object = variables.newName("object");
            method.addStatement("$T $L = $T.requireNonNull($L, $S)", Object.class, object, Objects.class, value, value);
            for (int i = 0; i < cases.size(); i++) {
                Signature.Variant each = cases.get(i);
                String test = object + " instanceof " + each.javaType().replaceFirst("<.*", "");
                if (i == 0) {
                    method.beginControlFlow("if ($L)", test);
                } else {
                    method.nextControlFlow("else if ($L)", test);
                }
                method.addStatement("$L.scalar($L)", launch, i);
                skip(cases.subList(0, i), launch, method);
                pass(each.value(), "((" + each.javaType() + ") " + object + ")", launch, method);
                skip(cases.subList(i + 1, cases.size()), launch, method);
            }
            method.endControlFlow();
        }

        private static void skip(List<Signature.Variant> cases, String launch, MethodSpec.Builder method) {
            int count = cases.stream().mapToInt(each -> count(each.value())).sum();
            if (count > 0) {
                method.addStatement("$L.skip($L)", launch, count);
            }
        }

        /** Of scalars, arrays and views. */
        private static int count(Signature.Parameter parameter) {
            return switch (parameter) {
                case Signature.Aggregate record ->
                    record.components().stream().mapToInt(Kernel::count).sum();
                case Signature.Variants sealed ->
                    1
                            + sealed.cases().stream()
                                    .mapToInt(each -> count(each.value()))
                                    .sum();
                default -> 1;
            };
        }

        private static CodeBlock bits(Primitive type, String value) {
            return switch (type) {
                case BOOLEAN -> CodeBlock.of("$L ? 1 : 0", value);
                case FLOAT -> CodeBlock.of("$T.floatToRawIntBits($L)", Float.class, value);
                case DOUBLE -> CodeBlock.of("$T.doubleToRawLongBits($L)", Double.class, value);
                default -> CodeBlock.of("$L", value);
            };
        }

        void addPlan(boolean ranged) {
            MethodSpec.Builder plan = start(name + "Plan")
                    .addJavadoc(
                            "Says how {@code $L} would be launched, without launching it.\n\n@param device where\n",
                            name)
                    .returns(PLAN)
                    .addParameter(DEVICE, "device");
            if (ranged) {
                plan.addJavadoc("@param range over which items\n").addParameter(RANGE, "range");
            }
            type.addMethod(plan.addJavadoc("@return the plan\n")
                    .addStatement("return $T.plan($T.CODE, device$L)", LAUNCH, code, ranged ? ", range" : "")
                    .build());
        }

        private MethodSpec.Builder start(String methodName) {
            MethodSpec.Builder method = MethodSpec.methodBuilder(methodName);
            return (isPublic ? method.addModifiers(Modifier.PUBLIC) : method).addModifiers(Modifier.STATIC);
        }
    }
}
