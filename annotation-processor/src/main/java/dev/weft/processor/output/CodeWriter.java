package dev.weft.processor.output;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.weft.processor.jvm.JavaEmitter;
import dev.weft.processor.opencl.OpenClEmitter;
import dev.weft.processor.store.Library;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.lang.model.element.Modifier;

/** Writes {@code Foo_KernelCode}: for each kernel, its description and its Java. The OpenCL C goes beside it. */
public final class CodeWriter {
    private static final int FORMAT = 1;
    private static final ClassName CODE = ClassName.get("dev.weft.spi", "KernelCode");

    private final GeneratedNames names;
    private final Library library;
    private final TypeSpec.Builder type;
    private final Map<String, String> resources = new LinkedHashMap<>();

    public CodeWriter(GeneratedNames names, Library library) {
        this.names = names;
        this.library = library;
        // Casts are written wherever the IR converts, needed or not.
        type = TypeSpec.classBuilder(names.code())
                .addAnnotation(AnnotationSpec.builder(SuppressWarnings.class)
                        .addMember("value", "$S", "cast")
                        .build())
                .addModifiers(Modifier.FINAL)
                .addMethod(MethodSpec.constructorBuilder()
                        .addModifiers(Modifier.PRIVATE)
                        .build());
    }

    public void add(int number, CompiledKernel kernel) {
        String name = kernel.ir().signature().method().name();
        ClassName self = names.code(name, number);
        OpenClEmitter.Source openCl = OpenClEmitter.emit(kernel.ir(), kernel.facts());
        String resource = names.resource(name, number, ".cl");
        TypeSpec.Builder code = TypeSpec.classBuilder(self)
                .addModifiers(Modifier.STATIC, Modifier.FINAL)
                .superclass(CODE)
                .addField(FieldSpec.builder(CODE, "CODE", Modifier.STATIC, Modifier.FINAL)
                        .initializer("new $T()", self)
                        .build())
                .addMethod(MethodSpec.constructorBuilder()
                        .addModifiers(Modifier.PRIVATE)
                        .addStatement("super($L)", FORMAT)
                        .build())
                .addMethod(new DescriptionWriter(kernel, library).write(resource, openCl.entryPoint()));
        JavaEmitter.emit(kernel.ir(), kernel.facts(), code);
        type.addType(code.build());
        resources.put(resource, openCl.text());
    }

    public TypeSpec build() {
        return type.build();
    }

    /** Their text, by path. */
    public Map<String, String> resources() {
        return resources;
    }
}
