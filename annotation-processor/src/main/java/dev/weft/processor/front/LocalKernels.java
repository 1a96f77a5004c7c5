package dev.weft.processor.front;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/**
 * Finds kernels in local and anonymous classes. javac shows a processor no element for those, and must not be made to
 * resolve a body (see {@link ShadowCompiler}), so this goes by the syntax.
 */
public final class LocalKernels extends TreePathScanner<@Nullable Void, @Nullable Void> {
    private static final String SIMPLE_NAME = "Kernel";

    private final Javac javac;
    private final TypeElement topLevel;
    private final List<TreePath> found = new ArrayList<>();

    private LocalKernels(Javac javac, TypeElement topLevel) {
        this.javac = javac;
        this.topLevel = topLevel;
    }

    public static List<TreePath> in(Javac javac, TypeElement topLevel) {
        LocalKernels scanner = new LocalKernels(javac, topLevel);
        TreePath source = javac.trees.getPath(topLevel);
        if (source != null) {
            scanner.scan(source, null);
        }
        return scanner.found;
    }

    @Override
    public @Nullable Void visitMethod(MethodTree method, @Nullable Void unused) {
        if (method.getModifiers().getAnnotations().stream().anyMatch(this::isKernel) && isLocal()) {
            found.add(getCurrentPath());
        }
        return super.visitMethod(method, null);
    }

    private boolean isLocal() {
        return StreamSupport.stream(getCurrentPath().getParentPath().spliterator(), false)
                .anyMatch(outer -> !(outer instanceof ClassTree || outer instanceof CompilationUnitTree));
    }

    private boolean isKernel(AnnotationTree annotation) {
        String written = annotation.getAnnotationType().toString();
        return SignatureReader.KERNEL.equals(written.equals(SIMPLE_NAME) ? meaningOfSimpleName() : written);
    }

    /** In Java's order: a member of a class around it, a single import, the package, then imports on demand. */
    private String meaningOfSimpleName() {
        CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
        String ownPackage =
                javac.elements.getPackageOf(topLevel).getQualifiedName().toString();
        String inPackage = ownPackage.isEmpty() ? SIMPLE_NAME : ownPackage + "." + SIMPLE_NAME;
        return member().or(() -> unit.getImports().stream()
                        .map(LocalKernels::imported)
                        .filter(name -> name.endsWith("." + SIMPLE_NAME))
                        .findFirst())
                .or(() -> javac.findType(inPackage).map(_ -> inPackage))
                .orElseGet(() -> unit.getImports().stream().anyMatch(LocalKernels::importsAllOfWeft)
                        ? SignatureReader.KERNEL
                        : SIMPLE_NAME);
    }

    private Optional<String> member() {
        return StreamSupport.stream(getCurrentPath().spliterator(), false)
                .filter(ClassTree.class::isInstance)
                .flatMap(type -> ((ClassTree) type).getMembers().stream())
                .filter(member ->
                        member instanceof ClassTree type && type.getSimpleName().contentEquals(SIMPLE_NAME))
                .findFirst()
                .map(_ -> SIMPLE_NAME);
    }

    private static boolean importsAllOfWeft(ImportTree line) {
        return line.isModule()
                ? imported(line).startsWith("dev.weft")
                : imported(line).equals("dev.weft.*");
    }

    private static String imported(ImportTree line) {
        return line.getQualifiedIdentifier().toString();
    }
}
