package dev.weft.processor.front;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ConstantCaseLabelTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParameterizedTypeTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeParameterTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/**
 * Tells, without resolving any body, whether a file names a type that does not exist yet. It ignores scopes, and so
 * never calls a valid name missing.
 */
final class NameCheck extends TreeScanner<@Nullable Void, @Nullable Void> {
    private final Elements elements;
    private final Trees trees;
    private final CompilationUnitTree unit;
    private final ModuleElement module;
    private final List<String> prefixes = new ArrayList<>(List.of("", "java.lang."));
    private final Set<String> declared = new HashSet<>(Set.of("this", "super"));
    private final Map<String, TypeElement> imported = new HashMap<>();
    private final Set<String> used = new HashSet<>();
    private final List<String> supertypes = new ArrayList<>();

    NameCheck(Elements elements, Trees trees, CompilationUnitTree unit) {
        this.elements = elements;
        this.trees = trees;
        this.unit = unit;
        module = elements.getModuleOf(
                trees.getElement(Javac.path(unit, unit.getTypeDecls().getFirst())));
    }

    boolean allNamesExist() {
        if (unit.getPackageName() != null) {
            prefixes.add(unit.getPackageName() + ".");
        }
        if (!unit.getImports().stream().allMatch(this::readImport)) {
            return false;
        }
        scan(unit.getTypeDecls(), null);
        supertypes.forEach(name -> findType(name).ifPresent(this::declareMembers));
        return used.stream().allMatch(this::exists);
    }

    private boolean readImport(ImportTree tree) {
        String name = tree.getQualifiedIdentifier().toString();
        if (tree.isModule()) {
            importModule(elements.getModuleElement(name));
            return true;
        }
        String owner = name.substring(0, name.lastIndexOf('.'));
        String last = name.substring(owner.length() + 1);
        TypeElement type = elements.getTypeElement(module, tree.isStatic() || last.equals("*") ? owner : name);
        if (last.equals("*")) {
            prefixes.add(owner + ".");
        } else if (type != null && !tree.isStatic()) {
            imported.put(last, type);
        }
        if (type != null && (tree.isStatic() || last.equals("*"))) {
            declareMembers(type);
        }
        return type != null || (last.equals("*") && !tree.isStatic());
    }

    private void importModule(@Nullable ModuleElement other) {
        if (other != null) {
            ElementFilter.exportsIn(other.getDirectives())
                    .forEach(export -> prefixes.add(export.getPackage().getQualifiedName() + "."));
            ElementFilter.requiresIn(other.getDirectives()).stream()
                    .filter(ModuleElement.RequiresDirective::isTransitive)
                    .forEach(requires -> importModule(requires.getDependency()));
        }
    }

    private void declareMembers(TypeElement type) {
        for (Element member : elements.getAllMembers(type)) {
            declared.add(member.getSimpleName().toString());
            if (member instanceof TypeElement nested) {
                imported.putIfAbsent(nested.getSimpleName().toString(), nested);
            }
        }
    }

    /** A dotted name exists if it starts with something declared, or if some prefix of it is a type. */
    private boolean exists(String dotted) {
        int end = (dotted + ".").indexOf('.');
        if (declared.contains(dotted.substring(0, end))) {
            return true;
        }
        for (; end > 0; end = (dotted + ".").indexOf('.', end + 1)) {
            if (findType(dotted.substring(0, end)).isPresent()) {
                return true;
            }
        }
        return false;
    }

    private Optional<TypeElement> findType(String name) {
        int end = (name + ".").indexOf('.');
        TypeElement first = imported.get(name.substring(0, end));
        Stream<String> candidates = first == null
                ? prefixes.stream().map(prefix -> prefix + name)
                : Stream.of(first.getQualifiedName() + name.substring(end));
        return candidates
                .map(candidate -> elements.getTypeElement(module, candidate))
                .filter(Objects::nonNull)
                .findFirst();
    }

    private static Optional<String> dotted(Tree tree) {
        return switch (tree) {
            case IdentifierTree name -> Optional.of(name.getName().toString());
            case MemberSelectTree select ->
                dotted(select.getExpression()).map(owner -> owner + "." + select.getIdentifier());
            case ParameterizedTypeTree generic -> dotted(generic.getType());
            default -> Optional.empty();
        };
    }

    @Override
    public @Nullable Void scan(@Nullable Tree tree, @Nullable Void nothing) {
        switch (tree) {
            case IdentifierTree _, MemberSelectTree _
            when dotted(tree).isPresent() -> {
                dotted(tree).ifPresent(used::add);
                return null;
            }
            // Method names, annotations' elements and the constants in case labels are not looked up in scope.
            case MethodInvocationTree call
            when call.getMethodSelect() instanceof IdentifierTree -> {
                return scan(call.getArguments(), null);
            }
            case AnnotationTree _, ConstantCaseLabelTree _ -> {
                return null;
            }
            case VariableTree variable -> declared.add(variable.getName().toString());
            case TypeParameterTree parameter -> declared.add(parameter.getName().toString());
            case NewClassTree creation -> {
                dotted(creation.getIdentifier())
                        .filter(_ -> creation.getClassBody() != null)
                        .ifPresent(supertypes::add);
                dotted(creation.getIdentifier())
                        .filter(_ -> creation.getEnclosingExpression() != null)
                        .ifPresent(declared::add);
            }
            case ClassTree type -> declareClass(type);
            case null, default -> {}
        }
        return super.scan(tree, null);
    }

    private void declareClass(ClassTree type) {
        declared.add(type.getSimpleName().toString());
        // A local class has no element until its method is resolved.
        if (trees.getElement(Javac.path(unit, type)) instanceof TypeElement element) {
            declareMembers(element);
        }
        Stream.concat(Stream.ofNullable(type.getExtendsClause()), type.getImplementsClause().stream())
                .forEach(supertype -> dotted(supertype).ifPresent(supertypes::add));
    }
}
