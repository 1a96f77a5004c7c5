package dev.weft.processor.launcher;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.weft.processor.model.Factory;
import dev.weft.processor.model.Signature;
import dev.weft.processor.target.GeneratedClass;
import java.util.List;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;

/** Writes {@code FooKernels}, from declarations alone. */
public final class LauncherWriter {
    private final GeneratedNames names;
    private final TypeSpec.Builder type;
    private final boolean ownerIsPublic;
    private boolean isPublic;

    public LauncherWriter(GeneratedNames names, boolean ownerIsPublic) {
        this.names = names;
        this.ownerIsPublic = ownerIsPublic;
        // The user's declarations have been warned of already. The item is cast so that no overload can take the call.
        type = GeneratedClass.named(names.launchers())
                .addJavadoc(
                        "Launches the kernels of {@code $L}.\n", names.owner().simpleName())
                .addAnnotation(AnnotationSpec.builder(SuppressWarnings.class)
                        .addMember(
                                "value",
                                "{$S, $S, $S, $S, $S, $S, $S, $S}",
                                "auxiliaryclass",
                                "cast",
                                "deprecation",
                                "exports",
                                "rawtypes",
                                "removal",
                                "unchecked",
                                "varargs")
                        .build())
                .addModifiers(Modifier.FINAL)
                .addMethod(MethodSpec.constructorBuilder()
                        .addModifiers(Modifier.PRIVATE)
                        .build());
    }

    public TypeSpec build() {
        return (isPublic ? type.addModifiers(Modifier.PUBLIC) : type).build();
    }

    public void addKernel(ExecutableElement method, int number, List<Signature> instances) {
        add(new KernelLaunchers(names, method, ownerIsPublic, number, instances));
    }

    public void addFactory(ExecutableElement method, int number, List<Factory> instances) {
        add(new FactoryLauncher(names, method, ownerIsPublic, number, instances));
    }

    private void add(LauncherMethod method) {
        isPublic |= method.isPublic;
        type.addMethods(method.write());
    }
}
