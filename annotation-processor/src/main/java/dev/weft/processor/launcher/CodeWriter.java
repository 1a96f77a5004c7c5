package dev.weft.processor.launcher;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.model.Factory;
import dev.weft.processor.pass.PassManager;
import dev.weft.processor.store.Library;
import dev.weft.processor.target.GeneratedClass;
import dev.weft.processor.target.Target;
import dev.weft.processor.target.TensorMap;
import dev.weft.processor.target.jvm.JavaPrinter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** Writes {@code Foo_KernelCode}: for each kernel, its description and its Java. Code for drivers goes beside it. */
public final class CodeWriter {
    private static final int FORMAT = 3;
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
        type = GeneratedClass.named(names.code())
                .addAnnotation(AnnotationSpec.builder(SuppressWarnings.class)
                        .addMember("value", "$S", "cast")
                        .build())
                .addModifiers(Modifier.FINAL)
                .addMethod(MethodSpec.constructorBuilder()
                        .addModifiers(Modifier.PRIVATE)
                        .build());
    }

    /** Lets a factory's launcher find its kernels by their templates' keys. */
    public void addLookup(Factory factory, int number, Map<String, ClassName> kernels) {
        MethodSpec.Builder lookup = MethodSpec.methodBuilder(GeneratedNames.lookup(factory, number))
                .addModifiers(Modifier.STATIC)
                .returns(CODE)
                .addParameter(String.class, "key")
                .beginControlFlow("return switch (key)");
        kernels.forEach((key, code) -> lookup.addStatement("case $S -> $T.CODE", key, code));
        type.addMethod(lookup.addStatement("default -> null").endControlFlow("").build());
    }

    public void add(ClassName self, LoweredKernel kernel, PassManager passes) {
        type.addType(print(self, new Explanation(kernel, passes, ""), names.resource(self))
                .build("" + FORMAT));
    }

    /** The code of each route is a class inside the kernel's. */
    public void add(ClassName self, TileKernel kernel, PassManager passes) {
        String stem = names.resource(self);
        Printout outline = print(self, new Explanation(kernel.outline(), passes, ""), stem);
        List<CodeBlock> instances = new ArrayList<>();
        for (TileKernel.Routed each : kernel.routes()) {
            ClassName name = self.nestedClass(each.stem());
            String stage = each.stem().toLowerCase(Locale.ROOT);
            Printout code = print(name, new Explanation(each.kernel(), passes, stage), stem + "_" + stage);
            code.description.say("tileRoute", route(each.route()));
            outline.type.addType(code.build("" + FORMAT));
            instances.add(CodeBlock.of("$T.CODE", name));
        }
        kernel.lacking().forEach((route, reason) -> outline.description.say("lacksTileRoute", route(route), reason));
        TypeName array = ArrayTypeName.of(CODE);
        override(outline, "routes", array, CodeBlock.of("new $T {$L}", array, CodeBlock.join(instances, ", ")), "");
        type.addType(outline.build("" + FORMAT));
    }

    private static CodeBlock route(String name) {
        return CodeBlock.of("$T.$L", ClassName.get("dev.weft", "TileRoute"), name);
    }

    private Printout print(ClassName self, Explanation why, String stem) {
        LoweredKernel kernel = why.kernel();
        Printout code = new Printout(kernel.general(), kernel.summary(), stem, self, CODE);
        code.description.dependencies(kernel.dependencies(), library);
        code.description.spill();
        why.tell(kernel.general(), code.description);
        code.type.addField(FieldSpec.builder(CODE, "CODE", Modifier.STATIC, Modifier.FINAL)
                .initializer("new $T()", self)
                .build());
        kernel.groupWidth().ifPresent(width -> code.description.say("groupWidth", width));
        addTwins(code, self, kernel.twins(), kernel.summary(), stem, List.of(), why);
        return code;
    }

    /** Each is a class inside the one before, and tests only the conditions that are not {@code met} already. */
    private void addTwins(
            Printout outer,
            ClassName outerName,
            List<LoweredKernel.Version> twins,
            KernelSummary summary,
            String stem,
            List<Expr> met,
            Explanation why) {
        if (twins.isEmpty()) {
            return;
        }
        KernelIr shared = twins.getFirst().shared();
        Contract contract = twins.getFirst().contract();
        Contract.Guard guard = Objects.requireNonNull(contract.guard());
        ClassName name = outerName.nestedClass(shared.isTuned() ? "Tuned" : "Shortcut");
        Printout twin = new Printout(
                twins.getFirst(), summary, stem + (shared.isTuned() ? "_tuned" : "_shortcut"), name, SHORTCUT);
        why.tell(twins.getFirst(), twin.description);
        twin.type.addMethod(JavaPrinter.admits(shared, guard.without(met)));
        override(twin, "itemAxis", TypeName.INT, contract.items().axis(), 0);
        override(twin, "needsThreads", TypeName.BOOLEAN, contract.items().needThreads(), false);
        long coinciding = IntStream.range(0, Math.min(shared.arrays().size(), Long.SIZE))
                .filter(array -> contract.overlap()
                        .coinciding()
                        .contains(shared.arrays().get(array).memory()))
                .mapToLong(array -> 1L << array)
                .sum();
        override(twin, "coincidingArrays", TypeName.LONG, "0b" + Long.toBinaryString(coinciding) + "L", "0b0L");
        addTwins(twin, name, twins.subList(1, twins.size()), summary, stem, guard.conditions(), why);
        outer.type.addType(twin.build(FORMAT + ", " + contract.items().count() + ", "
                + contract.overlap().isRuledOut()));
        override(outer, "shortcut", SHORTCUT, CodeBlock.of("new $T()", name), "null");
    }

    /** Unless the method that it inherits gives the same. */
    private static void override(Printout code, String method, TypeName type, Object value, Object inherited) {
        if (!value.equals(inherited)) {
            code.type.addMethod(MethodSpec.methodBuilder(method)
                    .addAnnotation(Override.class)
                    .addModifiers(Modifier.PROTECTED)
                    .returns(type)
                    .addStatement("return $L", value)
                    .build());
        }
    }

    /** One kernel or twin, as its targets print it. */
    private final class Printout implements Target.Output {
        final TypeSpec.Builder type;
        final DescriptionWriter description;
        private final String stem;
        private final Set<String> traits = new TreeSet<>();
        private Map.@Nullable Entry<Target, KernelIr> printing;
        private boolean hasJava;

        Printout(LoweredKernel.Version version, KernelSummary summary, String stem, ClassName name, ClassName parent) {
            this.stem = stem;
            type = GeneratedClass.named(name)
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
        }

        @Override
        public void trait(String name) {
            traits.add(name);
        }

        @Override
        public void tensorMap(TensorMap map) {
            description.say("tensorMap", map.description().toArray());
        }

        @Override
        public TypeSpec.Builder kernelClass() {
            hasJava = true;
            return type;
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
