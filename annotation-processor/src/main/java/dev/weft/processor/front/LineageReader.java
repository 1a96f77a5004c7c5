package dev.weft.processor.front;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Lineage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;

/** Reads the {@link Lineage} of a class. */
final class LineageReader {
    private LineageReader() {}

    static Lineage read(SourceFile file, ClassTree tree, TypeElement type, List<VariableElement> fields) {
        List<ClassRef> supertypes = file.types.supertypeRefs(type);
        if (type.getKind() != ElementKind.CLASS) {
            Lineage.Kind kind = type.getKind() == ElementKind.RECORD ? Lineage.Kind.RECORD : Lineage.Kind.OTHER;
            return new Lineage(kind, supertypes, null, List.of(), bodies(file, tree), file.types.canonical(type));
        }
        ClassRef superclass = file.types
                .declared(type.getSuperclass())
                .filter(parent -> parent.getSuperclass().getKind() != TypeKind.NONE)
                .map(file.types::classRef)
                .orElse(null);
        Set<Element> setTwice = fields.isEmpty() ? Set.of() : setTwice(file, tree);
        List<Lineage.InstanceField> declared = fields.stream()
                .map(field -> new Lineage.InstanceField(
                        field.getSimpleName().toString(),
                        file.types.typeRef(field.asType()),
                        !field.getModifiers().contains(Modifier.FINAL) || setTwice.contains(field)))
                .toList();
        return new Lineage(Lineage.Kind.CLASS, supertypes, superclass, declared, List.of(), "");
    }

    /** The variables that some constructor gives a value in more than one place. */
    private static Set<Element> setTwice(SourceFile file, ClassTree type) {
        Set<Element> twice = new HashSet<>();
        for (Tree member : type.getMembers()) {
            if (member instanceof MethodTree constructor && constructor.getReturnType() == null) {
                Set<Element> once = new HashSet<>();
                new Member.Writes(file) {
                    @Override
                    void variable(Element variable, int times) {
                        if (!once.add(variable)) {
                            twice.add(variable);
                        }
                    }
                }.scan(ConstructorReader.withInitialisers(file, type, constructor), null);
            }
        }
        return twice;
    }

    private static List<Lineage.Body> bodies(SourceFile file, ClassTree type) {
        List<Lineage.Body> bodies = new ArrayList<>();
        for (Tree member : type.getMembers()) {
            if (member instanceof VariableTree constant
                    && constant.getInitializer() instanceof NewClassTree creation
                    && creation.getClassBody() != null
                    && file.findElement(creation.getClassBody()).orElse(null) instanceof TypeElement body
                    && body.getKind() == ElementKind.ENUM) {
                bodies.add(new Lineage.Body(constant.getName().toString(), file.types.classRef(body)));
            }
        }
        return bodies;
    }
}
