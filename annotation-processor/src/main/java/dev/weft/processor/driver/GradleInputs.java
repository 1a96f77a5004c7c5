package dev.weft.processor.driver;

import com.palantir.javapoet.ClassName;
import dev.weft.processor.front.FactoryReader;
import dev.weft.processor.front.PassedTypes;
import dev.weft.processor.front.SignatureReader;
import dev.weft.processor.launcher.GeneratedNames;
import dev.weft.processor.lower.Dependencies;
import dev.weft.processor.model.Assumption;
import dev.weft.processor.model.ClassRef;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.classfile.Annotation;
import java.lang.classfile.AnnotationElement;
import java.lang.classfile.AnnotationValue;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.RuntimeVisibleAnnotationsAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.TypeElement;
import javax.tools.StandardLocation;

/**
 * Tells Gradle which classes of other files were compiled into a class's kernels. By itself it recompiles only the direct
 * callers of a changed method, and so misses a kernel that reaches it through a helper.
 *
 * <p>Gradle recompiles everything if a change reaches an annotation that is kept only in source. {@code Foo_Inputs} is one,
 * with a member for each input. It is bytecode, since source could not name a hidden class. It is written as a resource,
 * since Gradle would take a generated class to have changed with every edit of {@code Foo}.
 */
final class GradleInputs {
    private final Set<ClassRef> inputs = new HashSet<>();

    static boolean areWanted(ProcessingEnvironment environment) {
        return environment.getClass().getName().startsWith("org.gradle.");
    }

    void add(Dependencies dependencies) {
        inputs.addAll(dependencies.members().keySet());
        dependencies.assumptions().forEach(assumption -> inputs.addAll(subjectsOf(assumption)));
    }

    private static List<ClassRef> subjectsOf(Assumption assumption) {
        return switch (assumption) {
            case Assumption.ConstantValue constant -> List.of(constant.owner());
            case Assumption.Inherits inherits -> List.of(inherits.type(), inherits.from());
            case Assumption.Permits permits ->
                Stream.concat(Stream.of(permits.type()), permits.cases().stream())
                        .toList();
            case Assumption.PlainRecord plain -> List.of(plain.type());
        };
    }

    void write(Compilation compilation, TypeElement type) throws IOException {
        Stream.concat(SignatureReader.kernelsOf(type).stream(), FactoryReader.factoriesOf(type).stream())
                .forEach(method -> inputs.addAll(PassedTypes.of(compilation.javac(), method)));
        List<String> ownFile = compilation.javac().classesBeside(type).stream()
                .map(each -> each.getQualifiedName().toString())
                .toList();
        List<String> others = inputs.stream()
                .filter(input -> input.isUsers() && !ownFile.contains(input.topLevel()))
                .map(ClassRef::binaryName)
                .sorted()
                .toList();
        if (!others.isEmpty()) {
            String name = new GeneratedNames(ClassName.get(type)).inputs().reflectionName();
            compilation.writeResource(
                    StandardLocation.CLASS_OUTPUT, name.replace('.', '/') + ".class", annotation(name, others), type);
        }
    }

    private static byte[] annotation(String name, List<String> memberTypes) {
        AnnotationValue inSource =
                AnnotationValue.ofEnum(describe(RetentionPolicy.class), RetentionPolicy.SOURCE.name());
        return ClassFile.of().build(ClassDesc.of(name), type -> {
            type.withVersion(ClassFile.JAVA_17_VERSION, 0)
                    .withFlags(ClassFile.ACC_ANNOTATION | ClassFile.ACC_INTERFACE | ClassFile.ACC_ABSTRACT)
                    .withInterfaceSymbols(describe(java.lang.annotation.Annotation.class))
                    .with(RuntimeVisibleAnnotationsAttribute.of(
                            Annotation.of(describe(Retention.class), AnnotationElement.of("value", inSource))));
            for (int i = 0; i < memberTypes.size(); i++) {
                type.withMethod(
                        "input" + i,
                        MethodTypeDesc.of(ClassDesc.of(memberTypes.get(i))),
                        ClassFile.ACC_PUBLIC | ClassFile.ACC_ABSTRACT,
                        _ -> {});
            }
        });
    }

    private static ClassDesc describe(Class<?> type) {
        return ClassDesc.of(type.getName());
    }
}
