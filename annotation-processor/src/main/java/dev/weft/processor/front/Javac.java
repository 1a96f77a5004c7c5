package dev.weft.processor.front;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.Diagnostic;

/** One instance of javac: the one that runs the processor, or its {@link ShadowCompiler}. */
public final class Javac {
    final Trees trees;
    final Elements elements;
    final Types types;

    /** Thrown at code that javac could not resolve. */
    static final class ErroneousException extends RuntimeException {
        private static final long serialVersionUID = 1;

        ErroneousException() {
            super(null, null, false, false);
        }
    }

    public Javac(ProcessingEnvironment own) {
        this(Trees.instance(own), own.getElementUtils(), own.getTypeUtils());
    }

    Javac(Trees trees, Elements elements, Types types) {
        this.trees = trees;
        this.elements = elements;
        this.types = types;
    }

    /**
     * A class of any module. The unnamed one comes after the user's: its path is the working folder by default, where
     * looking for a named module's class would compile its source a second time, with a warning. A miss in each of the JDK's
     * would take 3% of a build.
     */
    public Optional<TypeElement> findType(CharSequence qualifiedName) {
        return elements.getAllModuleElements().stream()
                .sorted(Comparator.comparing(Javac::isJdks).thenComparing(ModuleElement::isUnnamed))
                .map(module -> elements.getTypeElement(module, qualifiedName))
                .filter(Objects::nonNull)
                .findFirst();
    }

    private static boolean isJdks(ModuleElement module) {
        return module.toString().startsWith("java.") || module.toString().startsWith("jdk.");
    }

    /** The top-level classes of the source file that declares the element. */
    public List<TypeElement> classesBeside(Element element) {
        CompilationUnitTree unit = trees.getPath(element).getCompilationUnit();
        return ElementFilter.typesIn(unit.getTypeDecls().stream()
                .filter(ClassTree.class::isInstance)
                .map(tree -> trees.getElement(path(unit, tree)))
                .filter(Objects::nonNull)
                .toList());
    }

    /** For the sake of other processors, Gradle has javac process classes that it does not recompile. */
    public boolean hasSource(Element element) {
        return trees.getPath(enclosingTypes(element).toList().getLast()) != null;
    }

    public boolean isInNamedModule(Element element) {
        ModuleElement module = elements.getModuleOf(element);
        return module != null && !module.isUnnamed();
    }

    /** For an error about an element that is reported in a later round, which the element does not outlive. */
    public TreePath pathOf(Element element) {
        return trees.getPath(element);
    }

    public void error(TreePath place, String message) {
        trees.printMessage(Diagnostic.Kind.ERROR, message, place.getLeaf(), place.getCompilationUnit());
    }

    /** Whether the type names only types that exist. */
    static boolean isSound(TypeMirror type) {
        return parts(type).noneMatch(part -> part.getKind() == TypeKind.ERROR);
    }

    /** The type and those that it is written with. */
    static Stream<TypeMirror> parts(TypeMirror type) {
        return Stream.concat(Stream.of(type), children(type).stream().flatMap(Javac::parts));
    }

    static List<? extends TypeMirror> children(TypeMirror type) {
        Stream<? extends TypeMirror> inner = switch (type.getKind()) {
            case ARRAY -> Stream.of(((ArrayType) type).getComponentType());
            case DECLARED -> ((DeclaredType) type).getTypeArguments().stream();
            case WILDCARD ->
                Stream.concat(
                        Stream.ofNullable(((WildcardType) type).getExtendsBound()),
                        Stream.ofNullable(((WildcardType) type).getSuperBound()));
            case EXECUTABLE ->
                Stream.concat(
                        Stream.of(((ExecutableType) type).getReturnType()),
                        ((ExecutableType) type).getParameterTypes().stream());
            default -> Stream.empty();
        };
        return inner.toList();
    }

    /** With no class in a path, javac answers from its leaf and resolves nothing. */
    static TreePath path(CompilationUnitTree unit, Tree tree) {
        return new TreePath(new TreePath(unit), tree);
    }

    public static boolean hasAnnotation(Element element, String qualifiedName) {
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

    /** What an annotation whose one member is an array lists; nothing if the element lacks it. */
    static Stream<Object> listedBy(Element element, String annotation) {
        return annotation(element, annotation).stream()
                .flatMap(mirror -> mirror.getElementValues().values().stream())
                .flatMap(value -> value.getValue() instanceof List<?> all ? all.stream() : Stream.of(value))
                .map(each -> ((AnnotationValue) each).getValue());
    }

    static TypeElement owner(Element member) {
        return (TypeElement) Objects.requireNonNull(member.getEnclosingElement());
    }

    /** Whether it is a class whose objects hold nothing but their fields: no outer object, and no captured variables. */
    static boolean isOrdinaryClass(TypeElement type) {
        return type.getKind() == ElementKind.CLASS
                && (type.getNestingKind() == NestingKind.TOP_LEVEL
                        || (type.getNestingKind() == NestingKind.MEMBER
                                && type.getModifiers().contains(Modifier.STATIC)));
    }

    static boolean isDeviceCode(TypeElement type) {
        return enclosingTypes(type).anyMatch(outer -> hasAnnotation(outer, "dev.weft.DeviceCode"));
    }

    /** The class and those nested in it. */
    static Stream<TypeElement> withMembers(TypeElement type) {
        return Stream.concat(
                Stream.of(type),
                ElementFilter.typesIn(type.getEnclosedElements()).stream().flatMap(Javac::withMembers));
    }

    static boolean isPrivate(Element element) {
        return Stream.concat(Stream.of(element), enclosingTypes(element))
                .anyMatch(each -> each.getModifiers().contains(Modifier.PRIVATE));
    }

    /** The classes around an element, from the inside out, starting with the element if it is one. */
    public static Stream<TypeElement> enclosingTypes(Element element) {
        return Stream.iterate(element, Objects::nonNull, Element::getEnclosingElement)
                .filter(TypeElement.class::isInstance)
                .map(TypeElement.class::cast);
    }
}
