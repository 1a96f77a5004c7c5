package dev.weft.processor;

import com.palantir.javapoet.ClassName;
import com.sun.source.util.TreePath;
import dev.weft.processor.driver.Compilation;
import dev.weft.processor.driver.Delegation;
import dev.weft.processor.driver.KernelClass;
import dev.weft.processor.driver.Options;
import dev.weft.processor.front.FactoryReader;
import dev.weft.processor.front.Javac;
import dev.weft.processor.front.SignatureReader;
import dev.weft.processor.front.Wrappers;
import dev.weft.processor.launcher.GeneratedNames;
import dev.weft.processor.launcher.OpenerWriter;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.store.DeviceCodeFormat;
import dev.weft.processor.target.GeneratedClass;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.annotation.processing.SupportedOptions;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/**
 * Compiles {@code @Kernel} methods and stores {@code @DeviceCode}.
 *
 * <p>Launchers are written first, from declarations alone. Kernels are compiled in the first later round in which every
 * name that they use exists. Writing a launcher guarantees that round, and generating a missing type guarantees another,
 * so in a build that succeeds no Java is written in the last, which would be a warning.
 */
@SupportedAnnotationTypes({
    SignatureReader.KERNEL,
    SignatureReader.SPECIALIZE,
    KernelProcessor.DEVICE_CODE,
    KernelProcessor.LENGTH,
    FactoryReader.TEMPLATES,
    GeneratedClass.MARK
})
@SupportedOptions({Options.TARGETS, Options.VERIFY, Options.DISABLE, Options.DUMP, Options.STATS})
public final class KernelProcessor extends AbstractProcessor {
    static final String DEVICE_CODE = "dev.weft.DeviceCode";

    static final String LENGTH = "dev.weft.Length";

    /** Claimed only so that javac does not warn of them. */
    private static final Set<String> PASSIVE = Set.of(LENGTH, FactoryReader.TEMPLATES, GeneratedClass.MARK);

    private static final String STRAY =
            "only a kernel's parameter can be specialised; remove @Specialize, or add @Kernel to the method";

    private final List<KernelClass> waiting = new ArrayList<>();
    private final List<TreePath> strays = new ArrayList<>();
    private final Set<String> met = new HashSet<>();
    private final Set<String> deviceCode = new LinkedHashSet<>();
    private final Set<ClassRef> opened = new HashSet<>();
    private @Nullable Compilation compilation;
    private @Nullable Delegation delegation;

    /** For javac. */
    public KernelProcessor() {}

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    // Unclaimed, they would be a warning in a build with -Xlint:all.
    @SuppressWarnings("DoNotClaimAnnotations")
    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        if (compilation == null && delegation == null) {
            Optional<ProcessingEnvironment> own = Wrappers.unwrap(processingEnv);
            if (own.isPresent()) {
                compilation = Compilation.start(processingEnv, own.get());
            } else {
                delegation =
                        new Delegation(processingEnv, () -> List.of(new OptionsProcessor(), new KernelProcessor()));
            }
        }
        if (compilation != null) {
            run(compilation, annotations, round);
        } else if (delegation != null) {
            delegation.run(annotations, round);
        }
        return true;
    }

    private void run(Compilation compilation, Set<? extends TypeElement> annotations, RoundEnvironment round) {
        for (TypeElement annotation : annotations) {
            if (PASSIVE.contains(annotation.getQualifiedName().toString())) {
                continue;
            }
            List<? extends Element> annotated = round.getElementsAnnotatedWith(annotation).stream()
                    .filter(compilation.javac()::hasSource)
                    .filter(compilation::requireNamedClass)
                    .toList();
            collect(compilation, annotation, annotated);
            writeOpeners(compilation, annotated);
        }
        compilation.sources().startRound();
        deviceCode.forEach(name -> compilation.sources().expect(compilation.type(name)));
        waiting.forEach(kernels -> compilation.sources().expect(kernels.element()));

        // Waiting a round lets other processors replace what they generated in an earlier build.
        waiting.removeIf(kernels -> kernels.hasLaunchers() && kernels.writeCode(round.processingOver()));
        waiting.removeIf(
                kernels -> !kernels.hasLaunchers() && kernels.canWriteLaunchers() && !kernels.writeLaunchers());
        waiting.stream()
                .filter(KernelClass::hasTemplates)
                .forEach(kernels ->
                        deviceCode.add(kernels.element().getQualifiedName().toString()));
        if (round.processingOver()) {
            // An earlier error would cut short the rounds that the kernels need.
            strays.forEach(parameter -> compilation.javac().error(parameter, STRAY));
        }
        if (round.processingOver() && !round.errorRaised()) {
            storeDeviceCode(compilation);
            compilation
                    .sources()
                    .classes()
                    .forEach(model -> compilation
                            .javac()
                            .findType(model.name().topLevel())
                            .ifPresent(type -> compilation.snapshots().keep(model.name(), type)));
        }
    }

    private void collect(Compilation compilation, TypeElement annotation, List<? extends Element> annotated) {
        if (annotation.getQualifiedName().contentEquals(DEVICE_CODE)) {
            ElementFilter.typesIn(annotated)
                    .forEach(type -> deviceCode.add(type.getQualifiedName().toString()));
        } else {
            annotated.stream()
                    .filter(SignatureReader::isStrayParameter)
                    .forEach(parameter -> strays.add(compilation.javac().pathOf(parameter)));
            ElementFilter.methodsIn(annotated).stream()
                    .map(method -> (TypeElement) method.getEnclosingElement())
                    .filter(type -> met.add(type.getQualifiedName().toString()))
                    .forEach(type -> waiting.add(new KernelClass(compilation, type)));
        }
    }

    private void writeOpeners(Compilation compilation, List<? extends Element> annotated) {
        List<TypeElement> classes = annotated.stream()
                .filter(compilation.javac()::isInNamedModule)
                .map(element -> Javac.enclosingTypes(element).toList().getLast())
                .distinct()
                .flatMap(type -> compilation.javac().classesBeside(type).stream())
                .toList();
        for (TypeElement type : classes) {
            ClassRef name = compilation.sources().nameOf(type);
            if (name.isUsers() && opened.add(name)) {
                GeneratedNames names = new GeneratedNames(ClassName.get(type));
                compilation.attempt(type, () -> names.write(OpenerWriter.write(names), compilation.filer(), type));
            }
        }
    }

    private void storeDeviceCode(Compilation compilation) {
        for (String name : deviceCode) {
            TypeElement type = compilation.type(name);
            compilation.attempt(
                    type, () -> compilation.sources().find(compilation.sources().nameOf(type)));
        }
        for (ClassModel model : compilation.sources().deviceCode()) {
            TypeElement type = compilation.type(model.name().topLevel());
            compilation.attempt(
                    type,
                    () -> compilation.writeResource(
                            StandardLocation.CLASS_OUTPUT,
                            DeviceCodeFormat.path(model.name()),
                            DeviceCodeFormat.write(model).getBytes(StandardCharsets.UTF_8),
                            type));
        }
    }
}
