package dev.weft.processor.front;

import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.DeconstructionPatternTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.PatternTree;
import com.sun.source.tree.Tree;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.List;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/** Reads a pattern as a condition that binds its variables. */
final class PatternReader {
    private final Member member;

    PatternReader(Member member) {
        this.member = member;
    }

    Term instanceOf(InstanceOfTree tree) {
        SourceFile file = member.file;
        TypeMirror type = file.type(tree.getExpression());
        Term operand = member.terms.read(tree.getExpression());
        return tree.getPattern() == null
                ? test(tree, operand, type, file.type(tree.getType()), member.newLocal("object", false))
                : read(tree.getPattern(), operand, type, false);
    }

    /** Only a nested pattern matches null, and only if the operand's type assures the match. */
    Term read(PatternTree tree, Term operand, TypeMirror type, boolean isNested) {
        SourceFile file = member.file;
        return switch (tree) {
            case BindingPatternTree pattern -> {
                VariableElement variable = file.element(pattern.getVariable(), VariableElement.class);
                yield isNested && isAssured(type, variable.asType())
                        ? new Term.Match(file.position(tree), operand, null, member.local(variable))
                        : test(tree, operand, type, variable.asType(), member.local(variable));
            }
            case DeconstructionPatternTree pattern -> deconstruct(pattern, operand, type);
            default -> new Term.Match(file.position(tree), operand, null, member.newLocal("ignored", false));
        };
    }

    static boolean bindsVariables(PatternTree tree) {
        return switch (tree) {
            case BindingPatternTree pattern -> !pattern.getVariable().getName().isEmpty();
            case DeconstructionPatternTree pattern ->
                pattern.getNestedPatterns().stream().anyMatch(PatternReader::bindsVariables);
            default -> false;
        };
    }

    private Term deconstruct(DeconstructionPatternTree tree, Term operand, TypeMirror type) {
        SourceFile file = member.file;
        Position position = file.quoted(tree);
        DeclaredType record = (DeclaredType) file.type(tree);
        Local matched = member.newLocal("matched", false);
        Term matches = test(tree, operand, type, record, matched);
        List<? extends RecordComponentElement> components = ((TypeElement) record.asElement()).getRecordComponents();
        for (int i = 0; i < components.size(); i++) {
            RecordComponentElement component = components.get(i);
            Term value = member.calls.call(position, component.getAccessor(), new Term.Use(matched), List.of());
            Term next =
                    read(tree.getNestedPatterns().get(i), value, file.types.layouts.typeOf(component, record), true);
            matches = new Term.Conditional(position, matches, next, NameReader.constant(false));
        }
        return matches;
    }

    private Term test(Tree tree, Term operand, TypeMirror type, TypeMirror wanted, Local binding) {
        SourceFile file = member.file;
        if (type.getKind().isPrimitive() || wanted.getKind().isPrimitive()) {
            return file.refuse(
                    tree, "kernels have no patterns that convert primitives; compare the value with its cast");
        }
        TypeRef tested =
                isAssured(type, wanted) ? new TypeRef.Other(Object.class.getName()) : file.types.erasure(wanted);
        return new Term.Match(file.position(tree), operand, tested, binding);
    }

    private boolean isAssured(TypeMirror type, TypeMirror wanted) {
        Types types = member.file.javac.types;
        return type.getKind().isPrimitive()
                ? type.getKind() == wanted.getKind()
                : types.isSubtype(types.erasure(type), types.erasure(wanted));
    }
}
