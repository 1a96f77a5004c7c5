package dev.weft.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.NameAllocator;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeVariableName;
import dev.weft.processor.model.ArrayClass;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Signature;
import dev.weft.processor.model.TypeRef;
import dev.weft.processor.model.Witness;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;

/** What the generated methods of a kernel and of a factory share: parameters, choosing an instance, and passing arguments. */
abstract class LauncherMethod {
    static final ClassName LAUNCH = ClassName.get("dev.weft.spi", "Launch");
    static final ClassName SPECIALIZATION = LAUNCH.peerClass("Specialization");
    static final ClassName SPECIALIZED = ClassName.get("dev.weft", "Specialized");

    final GeneratedNames names;
    final ExecutableElement method;
    final String name;
    final boolean isPublic;
    final NameAllocator variables = new NameAllocator();
    final List<ParameterSpec> parameters = new ArrayList<>();

    private final Map<CodeBlock, MethodSpec> outlined = new LinkedHashMap<>();

    /** The code for one instance, which runs if all its tests hold. */
    record Case(List<CodeBlock> tests, CodeBlock body) {}

    LauncherMethod(GeneratedNames names, ExecutableElement method, boolean ownerIsPublic) {
        this.names = names;
        this.method = method;
        name = method.getSimpleName().toString();
        isPublic = ownerIsPublic && method.getModifiers().contains(Modifier.PUBLIC);
        // A variable would hide a class of the same name.
        Stream.of(
                        "dev",
                        "java",
                        "Launch",
                        "Specialization",
                        "Float",
                        "Double",
                        "Object",
                        "Objects",
                        names.owner().topLevelClassName().simpleName(),
                        names.code().simpleName(),
                        names.launchers().simpleName())
                .forEach(variables::newName);
    }

    abstract List<MethodSpec> entryPoints();

    /** Tells its private methods from those of an overload. */
    abstract String tag();

    final List<MethodSpec> write() {
        List<MethodSpec> all = new ArrayList<>(entryPoints());
        all.addAll(outlined.values());
        return all;
    }

    /** A call of a private method with this body. The code of all instances together could be too large for one method. */
    final CodeBlock outline(TypeName result, List<ParameterSpec> taken, CodeBlock body) {
        MethodSpec target = outlined.computeIfAbsent(
                body,
                _ -> generic(name + "$" + tag() + "$" + outlined.size())
                        .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
                        .returns(result)
                        .addParameters(taken)
                        .addCode(body)
                        .build());
        return CodeBlock.of(
                "$N($L)", target, taken.stream().map(ParameterSpec::name).collect(Collectors.joining(", ")));
    }

    final void declare(VariableElement parameter, TypeName type) {
        String own = variables.newName(parameter.getSimpleName().toString());
        parameters.add(ParameterSpec.builder(type, own).build());
    }

    final MethodSpec.Builder start(String methodName) {
        MethodSpec.Builder result = generic(methodName);
        return (isPublic ? result.addModifiers(Modifier.PUBLIC) : result).addModifiers(Modifier.STATIC);
    }

    private MethodSpec.Builder generic(String methodName) {
        MethodSpec.Builder result = MethodSpec.methodBuilder(methodName);
        method.getTypeParameters().forEach(variable -> result.addTypeVariable(TypeVariableName.get(variable)));
        return result;
    }

    /** For a method whose parameters end with those of the user's. */
    final MethodSpec.Builder withParameters(MethodSpec.Builder result) {
        if (method.getAnnotation(SafeVarargs.class) != null) {
            result.addAnnotation(SafeVarargs.class);
        }
        return result.addParameters(parameters).varargs(method.isVarArgs());
    }

    final void document(MethodSpec.Builder result, List<ParameterSpec> taken, String meaning) {
        taken.forEach(parameter -> result.addJavadoc("@param $L $L\n", parameter.name(), meaning));
        method.getTypeParameters()
                .forEach(variable -> result.addJavadoc("@param <$L> as in {@code $L}\n", variable, name));
    }

    /** For each instance, the witnesses whose class is not the same in all. */
    static List<List<Witness>> witnesses(List<List<Signature.Parameter>> instances) {
        List<List<Witness>> all = instances.stream().map(Witness::all).toList();
        return all.stream()
                .map(own -> own.stream()
                        .filter(witness -> !all.stream().allMatch(other -> other.contains(witness)))
                        .toList())
                .toList();
    }

    /** Whether they all have their classes. It takes no test if there are none. */
    final Stream<CodeBlock> tests(List<Witness> witnesses) {
        if (witnesses.isEmpty()) {
            return Stream.empty();
        }
        List<ParameterSpec> taken = witnesses.stream()
                .map(Witness::parameter)
                .distinct()
                .map(parameters::get)
                .toList();
        CodeBlock all = witnesses.stream().map(this::test).collect(CodeBlock.joining("\n        && "));
        return Stream.of(outline(TypeName.BOOLEAN, taken, CodeBlock.of("return $L;\n", all)));
    }

    /** An absent one passes, since an array may be optional. Any other null is refused as the arguments are passed. */
    private CodeBlock test(Witness witness) {
        return CodeBlock.of(
                "($L || ($T) $L instanceof $T)",
                isAbsent(witness),
                Object.class,
                valueOf(witness),
                className(witness.type()));
    }

    private String valueOf(Witness witness) {
        return parameters.get(witness.parameter()).name() + witness.accessors();
    }

    private String isAbsent(Witness witness) {
        String value = valueOf(witness);
        int array = value.indexOf(Witness.FIRST);
        return array < 0
                ? value + " == null"
                : "(" + value.substring(0, array) + ".length == 0 || " + value + " == null)";
    }

    /**
     * Refuses arguments that leave a type argument open, since a guess could misread what is no witness.
     *
     * @param types the type arguments of each instance
     */
    final CodeBlock requireWitnesses(List<List<Witness>> witnesses, List<List<String>> types) {
        CodeBlock.Builder code = CodeBlock.builder();
        IntStream.range(0, types.getFirst().size())
                .mapToObj(variable -> IntStream.range(0, witnesses.getFirst().size())
                        .filter(place -> settles(
                                i -> witnesses.get(i).get(place).type(),
                                i -> types.get(i).get(variable),
                                types.size()))
                        .mapToObj(place -> isAbsent(witnesses.getFirst().get(place)))
                        .collect(Collectors.joining(" && ")))
                .filter(test -> !test.isEmpty())
                .distinct()
                .forEach(test -> code.beginControlFlow("if ($L)", test)
                        .addStatement(
                                "throw new $T($S)",
                                IllegalArgumentException.class,
                                names.owner().simpleName() + "." + name
                                        + " finds a type argument from its arrays, views and numbers,"
                                        + " and all of one type are null or absent. Pass one, or give it a parameter of that number type.")
                        .endControlFlow());
        return code.build();
    }

    /** Whether instances that agree in the witness's class also agree in the type argument. */
    private static boolean settles(IntFunction<ClassRef> witness, IntFunction<String> type, int instances) {
        return IntStream.range(0, instances).mapToObj(witness).distinct().count()
                == IntStream.range(0, instances)
                        .mapToObj(i -> List.of(witness.apply(i), type.apply(i)))
                        .distinct()
                        .count();
    }

    static CodeBlock choose(List<Case> cases, CodeBlock failure) {
        if (cases.getFirst().tests().isEmpty()) {
            return cases.getFirst().body();
        }
        CodeBlock.Builder code = CodeBlock.builder();
        for (Case each : cases) {
            CodeBlock test = CodeBlock.join(each.tests(), "\n        && ");
            if (code.isEmpty()) {
                code.beginControlFlow("if ($L)", test);
            } else {
                code.nextControlFlow("else if ($L)", test);
            }
            code.add(each.body());
        }
        return code.nextControlFlow("else")
                .addStatement("throw $L", failure)
                .endControlFlow()
                .build();
    }

    /** Only an unchecked conversion gets this far. */
    final CodeBlock mismatch() {
        return CodeBlock.of(
                "new $T($S)",
                IllegalArgumentException.class,
                "The element types of the arguments of " + names.owner().simpleName() + "." + name
                        + " do not agree as its declaration says.");
    }

    /** The names under which code that runs later finds the arguments. Copies are made only if {@code when} holds. */
    final List<String> keep(List<Signature.Parameter> declared, String when, MethodSpec.Builder body) {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < declared.size(); i++) {
            ParameterSpec parameter = parameters.get(i);
            values.add(declared.get(i).holdsJavaArray() ? variables.newName("kept") : parameter.name());
            if (declared.get(i).holdsJavaArray()) {
                CodeBlock copy = kept(declared.get(i), parameter.name());
                body.addStatement(
                        "$T $L = $L",
                        parameter.type(),
                        values.getLast(),
                        when.isEmpty() ? copy : CodeBlock.of("$L ? $L : null", when, copy));
            }
        }
        return values;
    }

    final CodeBlock pass(List<Signature.Parameter> declared, List<String> values, String launch) {
        CodeBlock.Builder code = CodeBlock.builder();
        IntStream.range(0, declared.size()).forEach(i -> pass(declared.get(i), values.get(i), launch, code));
        return code.build();
    }

    private void pass(Signature.Parameter parameter, String value, String launch, CodeBlock.Builder code) {
        switch (parameter) {
            case Signature.Scalar scalar -> code.addStatement("$L.scalar($L)", launch, bits(scalar.type(), value));
            case Signature.Choice _ -> code.addStatement("$L.scalar($L.ordinal())", launch, value);
            case Signature.Array(String _, ArrayClass type, TypeRef _) ->
                code.addStatement(
                        "$L.$L(($T) $L)", launch, type.rank() == 0 ? "array" : "view", className(type.name()), value);
            case Signature.Elements all -> passElements(all, value, launch, code);
            case Signature.Aggregate record -> {
                String typed = record.isNum() ? "((" + record.type().topLevel() + ") (Object) " + value + ")" : value;
                record.components().forEach(each -> pass(each, typed + "." + each.name() + "()", launch, code));
            }
            case Signature.Variants sealed -> passCase(sealed.cases(), value, launch, code);
            case Signature.Open _, Signature.Specialized _ ->
                code.addStatement("$L.pass($L)", specialization(value), launch);
        }
    }

    private void passElements(Signature.Elements all, String value, String launch, CodeBlock.Builder code) {
        String element = variables.newName("element");
        code.addStatement("$L.length($L.length, $L, $L, $S)", launch, value, all.room(), all.isExact(), all.name());
        code.beginControlFlow("for (var $L : $L)", element, value);
        pass(all.element(), element, launch, code);
        code.endControlFlow();
        if (!all.isExact()) {
            code.addStatement(
                    "$L.skip(($L - $L.length) * $L)",
                    launch,
                    all.room(),
                    value,
                    all.element().leaves().count());
        }
    }

    /** The argument, or a copy of it that shares no Java array with the caller's. */
    private static CodeBlock kept(Signature.Parameter parameter, String value) {
        if (!parameter.holdsJavaArray()) {
            return CodeBlock.of("$L", value);
        }
        return parameter instanceof Signature.Aggregate record
                ? CodeBlock.of(
                        "new $T($L)",
                        className(record.type()),
                        record.components().stream()
                                .map(each -> kept(each, value + "." + each.name() + "()"))
                                .collect(CodeBlock.joining(", ")))
                : CodeBlock.of("$L.clone()", value);
    }

    private static ClassName className(ClassRef type) {
        int dot = type.topLevel().lastIndexOf('.');
        ClassName name = ClassName.get(
                type.topLevel().substring(0, Math.max(dot, 0)), type.topLevel().substring(dot + 1));
        for (String nested :
                type.binaryName().substring(type.topLevel().length()).split("\\$", -1)) {
            name = nested.isEmpty() ? name : name.nestedClass(nested);
        }
        return name;
    }

    static CodeBlock specialization(String value) {
        return CodeBlock.of("$1T.of($2L, $2S)", SPECIALIZATION, value);
    }

    /** It is held as an object, since its type arguments may rule out a case that the kernel still has room for. */
    private void passCase(List<Signature.Variant> cases, String value, String launch, CodeBlock.Builder code) {
        String object = variables.newName("object");
        code.addStatement("$T $L = $T.requireNonNull($L, $S)", Object.class, object, Objects.class, value, value);
        for (int i = 0; i < cases.size(); i++) {
            Signature.Variant each = cases.get(i);
            String test = object + " instanceof " + each.javaType().replaceFirst("<.*", "");
            if (i == 0) {
                code.beginControlFlow("if ($L)", test);
            } else {
                code.nextControlFlow("else if ($L)", test);
            }
            code.addStatement("$L.scalar($L)", launch, i);
            skip(cases.subList(0, i), launch, code);
            pass(each.value(), "((" + each.javaType() + ") " + object + ")", launch, code);
            skip(cases.subList(i + 1, cases.size()), launch, code);
        }
        code.endControlFlow();
    }

    private static void skip(List<Signature.Variant> cases, String launch, CodeBlock.Builder code) {
        long count = cases.stream().flatMap(each -> each.value().leaves()).count();
        if (count > 0) {
            code.addStatement("$L.skip($L)", launch, count);
        }
    }

    private static CodeBlock bits(Primitive type, String value) {
        return switch (type) {
            case BOOLEAN -> CodeBlock.of("$L ? 1 : 0", value);
            case FLOAT -> CodeBlock.of("$T.floatToRawIntBits($L)", Float.class, value);
            case DOUBLE -> CodeBlock.of("$T.doubleToRawLongBits($L)", Double.class, value);
            default -> CodeBlock.of("$L", value);
        };
    }
}
