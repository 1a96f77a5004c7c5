package dev.weft.processor.driver;

import com.palantir.javapoet.ClassName;
import dev.weft.processor.front.Javac;
import dev.weft.processor.front.SignatureReader;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.launcher.CodeWriter;
import dev.weft.processor.launcher.GeneratedNames;
import dev.weft.processor.launcher.LauncherWriter;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.Signature;
import dev.weft.processor.pass.PassManager;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.tools.StandardLocation;

/** A class with kernels, on its way through the rounds: first its launchers are written, later its code. */
public final class KernelClass {
    private final Compilation compilation;
    private final String name;

    /** In order of declaration; empty for a kernel whose declaration was refused. */
    private final List<Optional<Signature>> signatures = new ArrayList<>();

    public KernelClass(Compilation compilation, TypeElement type) {
        this.compilation = compilation;
        name = type.getQualifiedName().toString();
    }

    public boolean hasLaunchers() {
        return !signatures.isEmpty();
    }

    /** Elements do not outlive their round, so the class is looked up each time. */
    public TypeElement element() {
        return compilation.type(name);
    }

    public boolean canWriteLaunchers() {
        return SignatureReader.kernelsOf(element()).stream().allMatch(SignatureReader::isResolved);
    }

    /** False if that failed, so that there is no point in going on. */
    public boolean writeLaunchers() {
        TypeElement type = element();
        GeneratedNames names = new GeneratedNames(ClassName.get(type));
        return compilation.attempt(type, () -> {
            LauncherWriter launchers = new LauncherWriter(
                    names,
                    Javac.enclosingTypes(type)
                            .allMatch(outer -> outer.getModifiers().contains(Modifier.PUBLIC)));
            for (ExecutableElement method : SignatureReader.kernelsOf(type)) {
                signatures.add(signature(method));
                signatures.getLast().ifPresent(signature -> launchers.add(method, signatures.size() - 1, signature));
            }
            names.write(launchers.build(), compilation.filer(), type);
        });
    }

    private Optional<Signature> signature(ExecutableElement method) {
        try {
            return Optional.of(new SignatureReader(compilation.javac()).read(method));
        } catch (SignatureReader.InvalidException e) {
            compilation.reporter().error(e.element(), String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    /** False, having done nothing, if a kernel needs a type that a later round may generate. */
    public boolean writeCode(boolean lastRound) {
        TypeElement type = element();
        GeneratedNames names = new GeneratedNames(ClassName.get(type));
        CodeWriter code = new CodeWriter(names, compilation.library());
        Map<String, String> dumps = new LinkedHashMap<>();
        List<ExecutableElement> methods = SignatureReader.kernelsOf(type);
        Map<ExecutableElement, Refusal> refusals = new LinkedHashMap<>();
        boolean sound = !compilation.options().targets().isEmpty()
                && signatures.stream().allMatch(Optional::isPresent);
        for (int i = 0; i < methods.size(); i++) {
            int number = i;
            ExecutableElement method = methods.get(i);
            PassManager passes = new PassManager(compilation.options().passes());
            sound &= compilation.attempt(
                    method, () -> compile(number, passes, code).ifPresent(refusal -> refusals.put(method, refusal)));
            dumps.put(names.resource(method.getSimpleName().toString(), number) + ".ir", passes.dump());
        }
        if (sound && !lastRound && refusals.values().stream().anyMatch(compilation.sources()::isUnresolved)) {
            return false;
        }
        dumps.values().removeIf(String::isEmpty);
        dumps.forEach((path, text) -> compilation.attempt(
                type,
                () -> compilation.writeResource(
                        StandardLocation.SOURCE_OUTPUT, path, text.getBytes(StandardCharsets.UTF_8), type)));
        refusals.forEach(compilation.reporter()::refuse);
        if (sound && refusals.isEmpty()) {
            compilation.attempt(type, () -> {
                names.write(code.build(), compilation.filer(), type);
                compilation.snapshots().await(names.code().reflectionName());
                for (Map.Entry<String, byte[]> resource : code.resources().entrySet()) {
                    compilation.writeResource(
                            StandardLocation.CLASS_OUTPUT, resource.getKey(), resource.getValue(), type);
                }
            });
        }
        return true;
    }

    private Optional<Refusal> compile(int number, PassManager passes, CodeWriter code) {
        try {
            signatures.get(number).ifPresent(signature -> {
                ClassModel home =
                        compilation.library().find(signature.method().owner()).orElseThrow();
                code.add(
                        number,
                        new KernelCompiler(passes, compilation.options().targets())
                                .compile(signature, home, compilation.library()));
            });
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.of(refusal);
        }
    }
}
