package dev.weft.processor;

import com.palantir.javapoet.ClassName;
import dev.weft.processor.front.Javac;
import dev.weft.processor.front.SignatureReader;
import dev.weft.processor.front.Sources;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.Signature;
import dev.weft.processor.output.CodeWriter;
import dev.weft.processor.output.CompiledKernel;
import dev.weft.processor.output.GeneratedNames;
import dev.weft.processor.output.LauncherWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;

/** A class with kernels, on its way through the rounds: first its launchers are written, later its code. */
final class KernelClass {
    private final Session session;
    private final String name;

    /** In order of declaration; empty for a kernel whose declaration was refused. */
    private final List<Optional<Signature>> signatures = new ArrayList<>();

    KernelClass(Session session, TypeElement type) {
        this.session = session;
        name = type.getQualifiedName().toString();
    }

    boolean hasLaunchers() {
        return !signatures.isEmpty();
    }

    /** Elements do not outlive their round, so the class is looked up each time. */
    TypeElement element() {
        return session.type(name);
    }

    boolean canWriteLaunchers() {
        return SignatureReader.kernelsOf(element()).stream().allMatch(SignatureReader::isResolved);
    }

    void writeLaunchers() throws IOException {
        TypeElement type = element();
        GeneratedNames names = new GeneratedNames(ClassName.get(type));
        LauncherWriter launchers = new LauncherWriter(
                names,
                Javac.enclosingTypes(type)
                        .allMatch(outer -> outer.getModifiers().contains(Modifier.PUBLIC)));
        Set<String> taken = new HashSet<>();
        for (ExecutableElement method : SignatureReader.kernelsOf(type)) {
            Signature signature = null;
            try {
                signature = new SignatureReader(session.javac()).read(method);
            } catch (SignatureReader.InvalidException e) {
                session.reporter().error(e.element(), String.valueOf(e.getMessage()));
            }
            signatures.add(Optional.ofNullable(signature));
            if (taken.add(method.getSimpleName().toString())) {
                launchers.add(method, signatures.size() - 1, signature);
            }
        }
        names.write(launchers.build(), session.filer(), type);
    }

    /** Throws {@link Sources.NotYetException}, having done nothing, if it needs a type that does not exist yet. */
    void writeCode() throws IOException {
        TypeElement type = element();
        GeneratedNames names = new GeneratedNames(ClassName.get(type));
        ClassModel home = session.library().find(session.sources().nameOf(type)).orElseThrow();
        CodeWriter code = new CodeWriter(names, session.library());
        List<ExecutableElement> methods = SignatureReader.kernelsOf(type);
        List<Runnable> errors = new ArrayList<>();
        for (int i = 0; i < methods.size(); i++) {
            ExecutableElement method = methods.get(i);
            String kernel = method.getSimpleName().toString();
            Optional<Signature> signature = signatures.get(i);
            try {
                if (signature.isPresent()) {
                    code.add(kernel, i, CompiledKernel.compile(signature.get(), home, session.library()));
                    continue;
                }
            } catch (Sources.NotYetException e) {
                throw e;
            } catch (Refusal refusal) {
                errors.add(() -> session.reporter().refuse(method, refusal));
            } catch (RuntimeException | StackOverflowError e) {
                errors.add(() -> session.reporter().crash(method, e));
            }
            code.addRefused(kernel, i);
        }
        errors.forEach(Runnable::run);
        names.write(code.build(), session.filer(), type);
        for (Map.Entry<String, String> resource : code.resources().entrySet()) {
            session.writeResource(resource.getKey(), resource.getValue(), type);
        }
    }
}
