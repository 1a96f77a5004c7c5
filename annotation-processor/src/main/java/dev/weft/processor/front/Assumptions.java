package dev.weft.processor.front;

import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreeScanner;
import dev.weft.processor.model.Assumption;
import dev.weft.processor.model.ClassRef;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** Finds what resolving a member's names took from other classes, and left no trace of in the model. */
final class Assumptions extends TreeScanner<@Nullable Void, @Nullable Void> {
    private final SourceFile file;
    private final TypeElement home;
    private final Set<Assumption> found = new LinkedHashSet<>();
    private final Set<Element> constants = new HashSet<>();

    private Assumptions(SourceFile file, TypeElement home) {
        this.file = file;
        this.home = home;
    }

    static List<Assumption> of(SourceFile file, List<? extends Tree> trees, Element member) {
        Assumptions scanner = new Assumptions(file, Javac.owner(member));
        scanner.scan(trees, null);
        return List.copyOf(scanner.found);
    }

    @Override
    public @Nullable Void visitIdentifier(IdentifierTree tree, @Nullable Void nothing) {
        staticMember(tree)
                .ifPresent(member -> note(member, Javac.enclosingTypes(home).toList()));
        return null;
    }

    @Override
    public @Nullable Void visitMemberSelect(MemberSelectTree tree, @Nullable Void nothing) {
        staticMember(tree)
                .ifPresent(member -> note(
                        member,
                        file.findElement(tree.getExpression()).orElse(null) instanceof TypeElement qualifier
                                ? List.of(qualifier)
                                : List.of()));
        return super.visitMemberSelect(tree, null);
    }

    private Optional<Element> staticMember(Tree name) {
        return file.findElement(name)
                .filter(element -> element instanceof VariableElement || element instanceof ExecutableElement)
                .filter(element -> element.getModifiers().contains(Modifier.STATIC))
                .filter(element -> file.types.owner(element).isUsers());
    }

    /** The name was looked up in these classes, in order. */
    private void note(Element member, List<TypeElement> scopes) {
        TypeElement owner = Javac.owner(member);
        ClassRef from = file.types.classRef(owner);
        String name = member instanceof ExecutableElement method
                ? file.types.methodRef(method).key()
                : member.getSimpleName().toString();
        scopes.stream()
                .filter(scope -> file.types.supertypes(scope.asType()).contains(owner))
                .findFirst()
                .filter(heir -> !heir.equals(owner))
                .ifPresent(heir -> found.add(new Assumption.Inherits(file.types.classRef(heir), name, from)));
        if (member instanceof VariableElement field && field.getConstantValue() != null && constants.add(field)) {
            if (from.topLevel().equals(file.types.classRef(home).topLevel())) {
                // It is compiled with the member, but may itself be made of constants from elsewhere.
                scan(file.javac.trees.getTree(field), null);
            } else {
                found.add(new Assumption.ConstantValue(from, name, typed(field)));
            }
        }
    }

    /** As a class file has it, where booleans and characters are numbers. */
    private String typed(VariableElement field) {
        Object value = switch (Objects.requireNonNull(field.getConstantValue())) {
            case Boolean flag -> flag ? 1 : 0;
            case Character character -> (int) character;
            case Object other -> other;
        };
        return file.types.primitive(field.asType()).map(type -> type.keyword()).orElse("String") + " " + value;
    }
}
