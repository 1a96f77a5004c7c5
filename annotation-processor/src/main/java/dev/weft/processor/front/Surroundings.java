package dev.weft.processor.front;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreeScanner;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.tools.JavaFileObject;
import org.jspecify.annotations.Nullable;

/**
 * The classes that the device code in some files could need: those that the files name, and what device code can get
 * to from there. Listing whole packages instead would make javac compile whatever lies on its source path.
 */
final class Surroundings {
    private final Javac javac;
    private final Set<CompilationUnitTree> sources = new LinkedHashSet<>();
    private final Map<String, JavaFileObject> classFiles = new HashMap<>();
    private final Set<TypeElement> added = new HashSet<>();
    private final Set<TypeElement> opened = new HashSet<>();
    private final Deque<TypeElement> unopened = new ArrayDeque<>();

    Surroundings(Javac javac, Collection<CompilationUnitTree> units) {
        this.javac = javac;
        sources.addAll(units);
        units.forEach(unit -> named(unit).forEach(type -> add(type, true)));
        while (!unopened.isEmpty()) {
            for (Element member : unopened.remove().getEnclosedElements()) {
                addAll(member.asType());
            }
        }
    }

    Set<CompilationUnitTree> sources() {
        return sources;
    }

    /** By binary name. */
    Map<String, JavaFileObject> classFiles() {
        return classFiles;
    }

    /** Ignores scopes, and so finds too many. */
    private Stream<TypeElement> named(CompilationUnitTree unit) {
        List<String> prefixes = new ArrayList<>(List.of("", Objects.toString(unit.getPackageName(), "") + "."));
        for (ImportTree tree : unit.getImports()) {
            ModuleElement module = importedModule(javac, tree);
            if (module != null && !isJdk(module)) {
                exports(module).forEach(name -> prefixes.add(name + "."));
            } else if (tree.getQualifiedIdentifier() instanceof MemberSelectTree all
                    && all.getIdentifier().contentEquals("*")) {
                prefixes.add(all.getExpression() + ".");
            }
        }
        Set<String> names = new LinkedHashSet<>();
        new TreeScanner<@Nullable Void, @Nullable Void>() {
            @Override
            public @Nullable Void scan(@Nullable Tree tree, @Nullable Void nothing) {
                dotted(tree).ifPresent(names::add);
                return super.scan(tree, null);
            }
        }.scan(unit, null);
        ModuleElement module = javac.elements.getModuleOf(javac.trees.getElement(new TreePath(unit)));
        return names.stream()
                .flatMap(name -> (name.contains(".") ? Stream.of("") : prefixes.stream()).map(prefix -> prefix + name))
                .filter(SourceVersion::isName)
                .flatMap(name -> Stream.ofNullable(javac.elements.getTypeElement(module, name)));
    }

    private static Optional<String> dotted(@Nullable Tree tree) {
        return switch (tree) {
            case IdentifierTree name -> Optional.of(name.getName().toString());
            case MemberSelectTree select ->
                dotted(select.getExpression()).map(owner -> owner + "." + select.getIdentifier());
            case null, default -> Optional.empty();
        };
    }

    private void addAll(TypeMirror type) {
        Javac.parts(type)
                .filter(part -> part.getKind() == TypeKind.DECLARED)
                .forEach(part -> add((TypeElement) ((DeclaredType) part).asElement(), false));
    }

    /** Opening a class adds the types of its members. */
    private void add(TypeElement type, boolean named) {
        if (isJdk(javac.elements.getModuleOf(type))) {
            return;
        }
        if ((named || mayReachDevices(type)) && opened.add(type)) {
            unopened.add(type);
        }
        if (!added.add(type)) {
            return;
        }
        TreePath source = javac.trees.getPath(type);
        JavaFileObject file = javac.elements.getFileObjectOf(type);
        if (source != null) {
            sources.add(source.getCompilationUnit());
        } else if (file != null) {
            classFiles.put(javac.elements.getBinaryName(type).toString(), file);
        }
        Javac.enclosingTypes(type).forEach(outer -> add(outer, false));
        type.getPermittedSubclasses().forEach(this::addAll);
        for (TypeMirror parent : javac.types.directSupertypes(type.asType())) {
            if (parent.getKind() == TypeKind.DECLARED) {
                add((TypeElement) ((DeclaredType) parent).asElement(), named);
                addAll(parent);
            }
        }
    }

    private boolean mayReachDevices(TypeElement type) {
        return type.getKind() == ElementKind.RECORD
                || type.getKind() == ElementKind.ENUM
                || Javac.isDeviceCode(type)
                || javac.elements.isFunctionalInterface(type)
                || javac.elements.getPackageOf(type).getQualifiedName().contentEquals("dev.weft");
    }

    static @Nullable ModuleElement importedModule(Javac javac, ImportTree tree) {
        return tree.isModule()
                ? javac.elements.getModuleElement(tree.getQualifiedIdentifier().toString())
                : null;
    }

    /** The packages that importing the module brings in. */
    static Stream<String> exports(ModuleElement module) {
        return Stream.concat(
                ElementFilter.exportsIn(module.getDirectives()).stream()
                        .filter(export -> export.getTargetModules() == null)
                        .map(export -> export.getPackage().getQualifiedName().toString()),
                ElementFilter.requiresIn(module.getDirectives()).stream()
                        .filter(ModuleElement.RequiresDirective::isTransitive)
                        .flatMap(requires -> exports(requires.getDependency())));
    }

    static boolean isJdk(ModuleElement module) {
        return module.getQualifiedName().toString().matches("(java|jdk)\\..*");
    }
}
