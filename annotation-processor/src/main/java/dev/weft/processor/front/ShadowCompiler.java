package dev.weft.processor.front;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.weft.processor.model.Position;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * A second javac, which resolves method bodies so that the user's need not.
 *
 * <p>A processor can make javac resolve bodies early, but javac then fails to undo it. On JDK 25 it keeps the {@code
 * super()} that it adds to a record's compact constructor and later reports it as an error, and it crashes on a {@code
 * var} whose type was yet to be generated. So the files are parsed again here, against the same classes. Errors in
 * code that no kernel reaches, such as calls of launchers that do not exist yet, do not matter.
 */
final class ShadowCompiler {
    private ShadowCompiler() {}

    /** The classes of each file. {@code places} is told where each position is in the user's own trees. */
    static Map<CompilationUnitTree, ClassReader.Result> read(
            Javac user,
            Collection<CompilationUnitTree> units,
            IdentityHashMap<Position, Span> places,
            boolean preview) {
        Surroundings surroundings = new Surroundings(user, units);
        Map<URI, ShadowSource> sources = new LinkedHashMap<>();
        for (CompilationUnitTree unit : surroundings.sources()) {
            ShadowSource source = new ShadowSource(user, unit, sources.size());
            sources.put(source.toUri(), source);
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        List<String> options = new ArrayList<>(List.of("-proc:none", "-nowarn", "-Xmaxerrs", "" + Integer.MAX_VALUE));
        if (preview) {
            options.addAll(List.of(
                    "--enable-preview", "--source", "" + Runtime.version().feature()));
        }
        try (FoundClasses files = new FoundClasses(compiler, surroundings.classFiles())) {
            JavacTask task = (JavacTask)
                    compiler.getTask(Writer.nullWriter(), files, diagnostics, options, null, sources.values());
            Iterable<? extends CompilationUnitTree> parsed = task.parse();
            Javac shadow = new Javac(Trees.instance(task), task.getElements(), task.getTypes());
            // The first look-up makes it declare the classes.
            shadow.elements.getTypeElement(Object.class.getName());

            boolean isNearLombok = surroundings.sources().stream().anyMatch(Lombok::isImportedBy);
            Map<CompilationUnitTree, ClassReader.Result> results = new LinkedHashMap<>();
            for (CompilationUnitTree unit : parsed) {
                ShadowSource source =
                        Objects.requireNonNull(sources.get(unit.getSourceFile().toUri()));
                if (units.contains(source.original())) {
                    resolveBodies(shadow, unit);
                    SourceFile file = new SourceFile(shadow, unit, source, places);
                    results.put(
                            source.original(),
                            new ClassReader(file, errorsIn(source, diagnostics), isNearLombok).readAll());
                }
            }
            return results;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Asking for the element of a tree that has none makes javac resolve the class around it, and no other. */
    private static void resolveBodies(Javac javac, CompilationUnitTree unit) {
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type) {
                javac.trees.getElement(new TreePath(Javac.path(unit, type), type.getModifiers()));
            }
        }
    }

    private static List<Diagnostic<? extends JavaFileObject>> errorsIn(
            ShadowSource source, DiagnosticCollector<JavaFileObject> diagnostics) {
        return diagnostics.getDiagnostics().stream()
                .filter(each -> each.getKind() == Diagnostic.Kind.ERROR
                        && each.getSource() != null
                        && each.getSource().toUri().equals(source.toUri()))
                .toList();
    }

    /** The JDK, and a class path made of class files that the user's javac has found. */
    private static final class FoundClasses extends ForwardingJavaFileManager<StandardJavaFileManager> {
        private final Map<String, List<JavaFileObject>> packages = new HashMap<>();

        private static final class Named extends ForwardingJavaFileObject<JavaFileObject> {
            private final String binaryName;

            Named(String binaryName, JavaFileObject file) {
                super(file);
                this.binaryName = binaryName;
            }
        }

        FoundClasses(JavaCompiler compiler, Map<String, JavaFileObject> classFiles) throws IOException {
            super(compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8));
            fileManager.setLocation(StandardLocation.CLASS_PATH, List.of());
            classFiles.forEach((name, file) -> packages.computeIfAbsent(
                            name.substring(0, Math.max(0, name.lastIndexOf('.'))), _ -> new ArrayList<>())
                    .add(new Named(name, file)));
        }

        @Override
        public Iterable<JavaFileObject> list(
                Location location, String name, Set<JavaFileObject.Kind> kinds, boolean recurse) throws IOException {
            return location == StandardLocation.CLASS_PATH
                    ? packages.getOrDefault(name, List.of())
                    : super.list(location, name, kinds, recurse);
        }

        @Override
        public String inferBinaryName(Location location, JavaFileObject file) {
            return file instanceof Named named ? named.binaryName : super.inferBinaryName(location, file);
        }
    }
}
