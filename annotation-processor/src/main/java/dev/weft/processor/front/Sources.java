package dev.weft.processor.front;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.TreePath;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Position;
import java.net.URI;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/** The source files being compiled, read into models on demand. */
public final class Sources {
    private final Javac javac;
    private final boolean preview;
    private final Set<CompilationUnitTree> expected = new LinkedHashSet<>();
    private final Map<CompilationUnitTree, ClassReader.Result> files = new LinkedHashMap<>();
    private final IdentityHashMap<Position, Span> places = new IdentityHashMap<>();
    private final Map<ClassRef, Optional<CompilationUnitTree>> homes = new HashMap<>();

    public Sources(Javac javac, boolean preview) {
        this.javac = javac;
        this.preview = preview;
    }

    /** Says that the class will be asked for. Files are read together, since each reading starts a javac. */
    public void expect(TypeElement type) {
        expected.add(javac.trees.getPath(type).getCompilationUnit());
    }

    /** Forgets what newly generated types could change. */
    public void startRound() {
        files.values().removeIf(ClassReader.Result::hasErrors);
        homes.clear();
    }

    /** Empty if the class is not being compiled from source. */
    public Optional<ClassModel> find(ClassRef name) {
        return homes.computeIfAbsent(
                        name, _ -> topLevel(name).map(javac.trees::getPath).map(TreePath::getCompilationUnit))
                .flatMap(unit -> read(unit).classes().stream()
                        .filter(model -> model.name().equals(name))
                        .findFirst());
    }

    /** The class file of the outermost class around this one. */
    public Optional<URI> classFile(ClassRef name) {
        return topLevel(name)
                .map(javac.elements::getFileObjectOf)
                .filter(file -> file.getKind() == JavaFileObject.Kind.CLASS)
                .map(JavaFileObject::toUri);
    }

    /** What its class file shows of a record that is not being compiled. */
    public Optional<ClassModel> compiledRecord(ClassRef name) {
        return classFile(name)
                .flatMap(_ -> element(name))
                .filter(type -> type.getKind() == ElementKind.RECORD)
                .map(record -> CompiledRecords.read(javac, record));
    }

    /** The class and all above it. Empty for a local class. */
    public List<ClassRef> supertypes(ClassRef name) {
        return element(name).map(new TypeReader(javac)::supertypeRefs).orElse(List.of());
    }

    private Optional<TypeElement> element(ClassRef name) {
        return topLevel(name).stream()
                .flatMap(Javac::withMembers)
                .filter(type -> javac.elements.getBinaryName(type).contentEquals(name.binaryName()))
                .findFirst();
    }

    private Optional<TypeElement> topLevel(ClassRef name) {
        return javac.findType(name.topLevel());
    }

    private ClassReader.Result read(CompilationUnitTree unit) {
        if (!files.containsKey(unit)) {
            expected.add(unit);
            expected.removeAll(files.keySet());
            files.putAll(ShadowCompiler.read(javac, expected, places, preview));
            expected.clear();
        }
        return Objects.requireNonNull(files.get(unit));
    }

    /** Every class read so far. */
    public List<ClassModel> classes() {
        return files.values().stream().flatMap(file -> file.classes().stream()).toList();
    }

    /** Every class read so far that is in a file with {@code @DeviceCode}. */
    public List<ClassModel> deviceCode() {
        return files.values().stream()
                .map(ClassReader.Result::classes)
                .filter(classes -> classes.stream().anyMatch(ClassModel::shared))
                .flatMap(List::stream)
                .toList();
    }

    public ClassRef nameOf(TypeElement type) {
        return new TypeReader(javac).classRef(type);
    }

    /** Whether the refusal is of a name that javac could not resolve, which another processor may yet generate. */
    public boolean isUnresolved(Refusal refusal) {
        return files.values().stream().anyMatch(file -> file.unresolved().contains(refusal.getMessage()));
    }

    /** Reports an error at a position, if that is in the sources being compiled. */
    public boolean report(Position position, String message) {
        Span span = places.get(position);
        if (span != null) {
            javac.trees.printMessage(Diagnostic.Kind.ERROR, message, span.tree(javac.trees), span.unit());
        }
        return span != null;
    }
}
