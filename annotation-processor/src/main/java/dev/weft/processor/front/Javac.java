package dev.weft.processor.front;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** What the front end asks of javac, and the one place that knows its quirks. */
public final class Javac {
    final Trees trees;
    final Elements elements;
    final Types types;

    /** Thrown at code that javac itself will report, so that Weft adds no second error. */
    static final class ErroneousException extends RuntimeException {
        private static final long serialVersionUID = 1;

        ErroneousException() {
            super(null, null, false, false);
        }
    }

    public Javac(ProcessingEnvironment environment) {
        trees = Trees.instance(environment);
        elements = environment.getElementUtils();
        types = environment.getTypeUtils();
    }

    /**
     * Makes javac resolve the method bodies of a file, which it otherwise does after annotation processing. Asking for
     * the element of a tree that has none is what sets it off.
     *
     * <p>Check {@link #isResolvable} first. If a body mentions a type that is yet to be generated, javac writes the
     * error type into {@code var} declarations, never clears it, and crashes when it generates code.
     */
    void attribute(CompilationUnitTree unit) {
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type) {
                trees.getElement(new TreePath(path(unit, type), type.getModifiers()));
            }
        }
    }

    boolean isResolvable(CompilationUnitTree unit) {
        return new NameCheck(elements, trees, unit).allNamesExist();
    }

    /** Whether the type, and the signatures of all its members, name only types that exist. */
    public static boolean hasSoundSignatures(Element element) {
        return isSound(element.asType())
                && (!(element instanceof TypeElement type)
                        || (isSound(type.getSuperclass())
                                && type.getInterfaces().stream().allMatch(Javac::isSound)))
                && element.getEnclosedElements().stream().allMatch(Javac::hasSoundSignatures);
    }

    static boolean isSound(TypeMirror type) {
        return switch (type.getKind()) {
            case ERROR -> false;
            case ARRAY -> isSound(((ArrayType) type).getComponentType());
            case DECLARED -> ((DeclaredType) type).getTypeArguments().stream().allMatch(Javac::isSound);
            case EXECUTABLE ->
                isSound(((ExecutableType) type).getReturnType())
                        && ((ExecutableType) type).getParameterTypes().stream().allMatch(Javac::isSound);
            default -> true;
        };
    }

    /** Once a file is attributed, javac looks at a path's leaf alone. */
    static TreePath path(CompilationUnitTree unit, Tree tree) {
        return new TreePath(new TreePath(unit), tree);
    }

    static boolean hasAnnotation(Element element, String qualifiedName) {
        return annotation(element, qualifiedName).isPresent();
    }

    static Optional<AnnotationMirror> annotation(Element element, String qualifiedName) {
        return element.getAnnotationMirrors().stream()
                .filter(mirror -> ((TypeElement) mirror.getAnnotationType().asElement())
                        .getQualifiedName()
                        .contentEquals(qualifiedName))
                .<AnnotationMirror>map(mirror -> mirror)
                .findFirst();
    }

    /** The classes around an element, from the inside out, starting with the element if it is one. */
    public static Stream<TypeElement> enclosingTypes(Element element) {
        return Stream.iterate(element, Objects::nonNull, Element::getEnclosingElement)
                .filter(TypeElement.class::isInstance)
                .map(TypeElement.class::cast);
    }
}
