package dev.weft.processor.driver;

import com.palantir.javapoet.ClassName;
import dev.weft.processor.front.FactoryReader;
import dev.weft.processor.front.InvalidDeclaration;
import dev.weft.processor.front.Javac;
import dev.weft.processor.front.SignatureReader;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.launcher.CodeWriter;
import dev.weft.processor.launcher.GeneratedNames;
import dev.weft.processor.launcher.LauncherWriter;
import dev.weft.processor.launcher.LoweredKernel;
import dev.weft.processor.launcher.TileKernel;
import dev.weft.processor.model.Signature;
import dev.weft.processor.pass.PassManager;
import dev.weft.processor.target.Target;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.tools.StandardLocation;

/** A class with kernels or factories, on its way through the rounds: first its launchers are written, later its code. */
public final class KernelClass {
    private final Compilation compilation;
    private final String name;

    /** The instances of each kernel, in order of declaration; none for one whose declaration was refused. */
    private final List<List<Signature>> signatures = new ArrayList<>();

    private final GradleInputs inputs = new GradleInputs();
    private boolean hasLaunchers;
    private boolean isDeclaredWell = true;

    /** One kernel to compile, for the method that takes the blame if it is refused. */
    private record Job(ExecutableElement method, Signature signature, ClassName code) {}

    public KernelClass(Compilation compilation, TypeElement type) {
        this.compilation = compilation;
        name = type.getQualifiedName().toString();
    }

    public boolean hasLaunchers() {
        return hasLaunchers;
    }

    public boolean hasTemplates() {
        return signatures.stream().flatMap(List::stream).anyMatch(Signature::isTemplate);
    }

    /** Elements do not outlive their round, so the class is looked up each time. */
    public TypeElement element() {
        return compilation.type(name);
    }

    public boolean canWriteLaunchers() {
        return Stream.concat(
                        SignatureReader.kernelsOf(element()).stream(), FactoryReader.factoriesOf(element()).stream())
                .allMatch(SignatureReader::isResolved);
    }

    /** False if that failed, so that there is no point in going on. */
    public boolean writeLaunchers() {
        TypeElement type = element();
        GeneratedNames names = new GeneratedNames(ClassName.get(type));
        hasLaunchers = true;
        return compilation.attempt(type, () -> {
            LauncherWriter launchers = new LauncherWriter(
                    names,
                    Javac.enclosingTypes(type)
                            .allMatch(outer -> outer.getModifiers().contains(Modifier.PUBLIC)));
            for (ExecutableElement method : SignatureReader.kernelsOf(type)) {
                Optional<List<Signature>> instances =
                        declared(() -> new SignatureReader(compilation.javac()).read(method));
                instances.ifPresent(all -> launchers.addKernel(method, signatures.size(), all));
                signatures.add(instances.orElse(List.of()));
            }
            List<ExecutableElement> factories = FactoryReader.factoriesOf(type);
            for (ExecutableElement method : factories) {
                declared(() -> new FactoryReader(compilation.javac()).read(method))
                        .ifPresent(all -> launchers.addFactory(method, factories.indexOf(method), all));
            }
            names.write(launchers.build(), compilation.filer(), type);
        });
    }

    private <T> Optional<T> declared(Supplier<T> reader) {
        try {
            return Optional.of(reader.get());
        } catch (InvalidDeclaration e) {
            compilation.reporter().error(e.element(), String.valueOf(e.getMessage()));
            isDeclaredWell = false;
            return Optional.empty();
        }
    }

    /** False, having done nothing, if a kernel needs a type that a later round may generate. */
    public boolean writeCode(boolean lastRound) {
        TypeElement type = element();
        FactoryReader factories = new FactoryReader(compilation.javac());
        if (isDeclaredWell
                && !lastRound
                && !FactoryReader.factoriesOf(type).stream().allMatch(factories::canSpecialize)) {
            return false;
        }
        GeneratedNames names = new GeneratedNames(ClassName.get(type));
        CodeWriter code = new CodeWriter(names, compilation.library());
        List<Job> jobs = kernels(type, names);
        boolean sound = isDeclaredWell && compilation.attempt(type, () -> addSpecialized(type, names, code, jobs));
        sound &= isDeclaredWell && !compilation.options().targets().isEmpty();
        Map<String, String> dumps = new LinkedHashMap<>();
        Map<Job, Refusal> refusals = new LinkedHashMap<>();
        for (Job job : jobs) {
            PassManager passes = new PassManager(compilation.options().passes());
            sound &= compilation.attempt(
                    job.method, () -> compile(job, passes, code).ifPresent(refusal -> refusals.put(job, refusal)));
            dumps.put(names.resource(job.code) + ".ir", passes.dump());
        }
        if (sound && !lastRound && refusals.values().stream().anyMatch(compilation.sources()::isUnresolved)) {
            return false;
        }
        dumps.values().removeIf(String::isEmpty);
        dumps.forEach((path, text) -> compilation.attempt(
                type,
                () -> compilation.writeResource(
                        StandardLocation.SOURCE_OUTPUT, path, text.getBytes(StandardCharsets.UTF_8), type)));
        refusals.forEach((job, refusal) -> compilation.reporter().refuse(job.method, job.signature, refusal));
        if (sound && refusals.isEmpty()) {
            compilation.attempt(type, () -> {
                names.write(code.build(), compilation.filer(), type);
                compilation.snapshots().await(names.code().reflectionName());
                for (Map.Entry<String, byte[]> resource : code.resources().entrySet()) {
                    compilation.writeResource(
                            StandardLocation.CLASS_OUTPUT, resource.getKey(), resource.getValue(), type);
                }
                if (compilation.isGradles()) {
                    inputs.write(compilation, type);
                }
            });
        }
        return true;
    }

    private List<Job> kernels(TypeElement type, GeneratedNames names) {
        List<Job> jobs = new ArrayList<>();
        List<ExecutableElement> methods = SignatureReader.kernelsOf(type);
        for (int number = 0; number < methods.size(); number++) {
            for (Signature signature : signatures.get(number)) {
                if (!signature.isTemplate()) {
                    jobs.add(new Job(methods.get(number), signature, names.code(signature, number)));
                }
            }
        }
        return jobs;
    }

    /** Their numbers follow those of the class's own kernels. */
    private void addSpecialized(TypeElement type, GeneratedNames names, CodeWriter code, List<Job> jobs) {
        List<ExecutableElement> methods = FactoryReader.factoriesOf(type);
        for (ExecutableElement method : methods) {
            declared(() -> new FactoryReader(compilation.javac()).specialize(method))
                    .orElse(Map.of())
                    .forEach((factory, templates) -> {
                        Map<String, ClassName> classes = new LinkedHashMap<>();
                        templates.forEach((key, signature) -> {
                            jobs.add(
                                    new Job(method, signature, names.code(signature, signatures.size() + jobs.size())));
                            classes.put(key, jobs.getLast().code);
                        });
                        code.addLookup(factory, methods.indexOf(method), classes);
                    });
        }
    }

    private Optional<Refusal> compile(Job job, PassManager passes, CodeWriter code) {
        try {
            List<Target> targets = compilation.options().targets();
            if (job.signature.hasTiles()) {
                TileKernel kernel = new TileCompiler(passes, targets).compile(job.signature, compilation.library());
                code.add(job.code, kernel, passes);
                kernel.routes().forEach(route -> inputs.add(route.kernel().dependencies()));
            } else {
                LoweredKernel kernel =
                        new KernelCompiler(passes, targets).compile(job.signature, compilation.library());
                code.add(job.code, kernel, passes);
                inputs.add(kernel.dependencies());
            }
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.of(refusal);
        }
    }
}
