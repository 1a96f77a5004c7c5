package dev.weft.processor.launcher;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.store.Library;
import dev.weft.processor.target.Target;
import dev.weft.processor.target.jvm.JavaPrinter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** Writes {@code Foo_KernelCode}: for each kernel, its description and its Java. Code for drivers goes beside it. */
public final class CodeWriter {
    private static final int FORMAT = 2;
    private static final ClassName CODE = ClassName.get("dev.weft.spi", "KernelCode");
    private static final ClassName SHORTCUT = CODE.peerClass("ShortcutCode");

    private final GeneratedNames names;
    private final Library library;
    private final TypeSpec.Builder type;
    private final Map<String, byte[]> resources = new LinkedHashMap<>();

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

    public void add(int number, LoweredKernel kernel) {
        String name = kernel.general().shared().signature().method().name();
        ClassName self = names.code(name, number);
        String stem = names.resource(name, number);
        Printout code = new Printout(kernel.general(), kernel.summary(), stem, self, CODE);
        code.description.dependencies(kernel.dependencies(), library);
        code.type.addField(FieldSpec.builder(CODE, "CODE", Modifier.STATIC, Modifier.FINAL)
                .initializer("new $T()", self)
                .build());
        kernel.twin().ifPresent(version -> {
            ClassName twin = self.nestedClass("Shortcut");
            Printout shortcut = new Printout(version, kernel.summary(), stem + "_shortcut", twin, SHORTCUT);
            shortcut.type.addMethod(JavaPrinter.admits(version.shared()));
            Contract contract = shortcut.contractOfDrivers();
            code.type
                    .addType(shortcut.build(FORMAT + ", " + contract.items().count() + ", "
                            + contract.overlap().isRuledOut()))
                    .addMethod(MethodSpec.methodBuilder("shortcut")
                            .addAnnotation(Override.class)
                            .addModifiers(Modifier.PROTECTED)
                            .returns(SHORTCUT)
                            .addStatement("return new $T()", twin)
                            .build());
        });
        type.addType(code.build("" + FORMAT));
    }

    /** One kernel or twin, as its targets print it. */
    private final class Printout implements Target.Output {
        final TypeSpec.Builder type;
        final DescriptionWriter description;
        private final String stem;
        private final Set<String> traits = new TreeSet<>();
        private final Set<Contract> contracts = new HashSet<>();
        private Map.@Nullable Entry<Target, KernelIr> printing;
        private boolean hasJava;

        Printout(LoweredKernel.Version version, KernelSummary summary, String stem, ClassName name, ClassName parent) {
            this.stem = stem;
            type = TypeSpec.classBuilder(name)
                    .addModifiers(Modifier.STATIC, Modifier.FINAL)
                    .superclass(parent);
            description = new DescriptionWriter(version.shared(), summary);
            for (Map.Entry<Target, KernelIr> each : version.lowered().entrySet()) {
                printing = each;
                each.getKey().printer().print(each.getValue(), summary, this);
            }
            if (!hasJava) {
                new JavaPrinter(version.shared().withBody(List.of()), type).addSupport();
                description.say("lacksJava");
            }
            description.abi(traits);
        }

        @Override
        public void file(String extension, String entryPoint, byte[] code) {
            resources.put(stem + extension, code);
            description.say("code", Objects.requireNonNull(printing).getKey().id(), "/" + stem + extension, entryPoint);
            contracts.add(printing.getValue().contract());
        }

        @Override
        public void trait(String name) {
            traits.add(name);
        }

        @Override
        public TypeSpec.Builder kernelClass() {
            hasJava = true;
            return type;
        }

        /** A twin is planned before its target is chosen. */
        Contract contractOfDrivers() {
            if (contracts.size() > 1) {
                throw new IllegalStateException("the targets disagree on how many items a thread runs");
            }
            return contracts.stream().findAny().orElse(Contract.NONE);
        }

        TypeSpec build(String arguments) {
            MethodSpec.Builder constructor = MethodSpec.constructorBuilder().addModifiers(Modifier.PRIVATE);
            return type.addMethod(
                            constructor.addStatement("super($L)", arguments).build())
                    .addMethod(description.build())
                    .build();
        }
    }

    public TypeSpec build() {
        return type.build();
    }

    /** Their contents, by path. */
    public Map<String, byte[]> resources() {
        return resources;
    }
}
