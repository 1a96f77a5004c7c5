package dev.weft.processor.front;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.TreePath;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Position;
import java.net.URI;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/** The source files being compiled, read into models on demand. Models outlive the round that they were read in. */
public final class Sources {
    private final Javac javac;
    private final TypeReader types;
    private final Map<String, ClassModel> models = new LinkedHashMap<>();
    private final Set<CompilationUnitTree> read = new HashSet<>();
    private final Map<Position, TreePath> paths = new IdentityHashMap<>();
    private boolean patient = true;

    /** A file names a type that a later round may generate. */
    public static final class NotYetException extends RuntimeException {
        private static final long serialVersionUID = 1;

        NotYetException() {
            super(null, null, false, false);
        }
    }

    public Sources(Javac javac) {
        this.javac = javac;
        types = new TypeReader(javac);
    }

    /** For the last round: what is missing now is an error that javac will report. */
    public void stopWaiting() {
        patient = false;
    }

    /** Empty if the class is not being compiled from source. */
    public Optional<ClassModel> find(ClassRef name) {
        if (!models.containsKey(name.binaryName())) {
            topLevel(name).map(javac.trees::getPath).ifPresent(path -> read(path.getCompilationUnit()));
        }
        return Optional.ofNullable(models.get(name.binaryName()));
    }

    /** The class file of the outermost class around this one. */
    public Optional<URI> classFile(ClassRef name) {
        return topLevel(name)
                .map(javac.elements::getFileObjectOf)
                .filter(file -> file.getKind() == JavaFileObject.Kind.CLASS)
                .map(JavaFileObject::toUri);
    }

    private Optional<TypeElement> topLevel(ClassRef name) {
        return javac.elements.getAllTypeElements(name.topLevel()).stream()
                .<TypeElement>map(type -> type)
                .findFirst();
    }

    private void read(CompilationUnitTree unit) {
        if (read.contains(unit)) {
            return;
        }
        if (patient && !javac.isResolvable(unit)) {
            throw new NotYetException();
        }
        read.add(unit);
        javac.attribute(unit);
        new ClassReader(new SourceFile(javac, types, unit, paths))
                .readAll()
                .forEach(model -> models.put(model.name().binaryName(), model));
    }

    /** Every class read so far that is in a file with {@code @DeviceCode}. */
    public List<ClassModel> deviceCode() {
        Set<String> files = models.values().stream()
                .filter(ClassModel::shared)
                .map(ClassModel::file)
                .collect(Collectors.toSet());
        return models.values().stream()
                .filter(model -> files.contains(model.file()))
                .toList();
    }

    public ClassRef nameOf(TypeElement type) {
        return types.classRef(type);
    }

    /** Whether the refusal is only the echo of an error that javac reports. */
    public static boolean isEcho(Refusal refusal) {
        return ClassReader.ERRONEOUS.equals(refusal.getMessage());
    }

    /** Reports an error at a position, if that is in the sources being compiled. */
    public boolean report(Position position, String message) {
        TreePath path = paths.get(position);
        if (path != null) {
            javac.trees.printMessage(Diagnostic.Kind.ERROR, message, path.getLeaf(), path.getCompilationUnit());
        }
        return path != null;
    }
}
