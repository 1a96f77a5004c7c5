package dev.weft.processor.front;

import dev.weft.processor.model.ClassRef;
import java.util.HashSet;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** The user's classes that a method's launcher takes apart: its parameters, their components and their cases. */
public final class PassedTypes {
    private final TypeReader types;
    private final Set<ClassRef> found = new HashSet<>();

    private PassedTypes(Javac javac) {
        types = new TypeReader(javac);
    }

    public static Set<ClassRef> of(Javac javac, ExecutableElement method) {
        PassedTypes passed = new PassedTypes(javac);
        passed.addAll(method.asType());
        return passed.found;
    }

    private void addAll(TypeMirror type) {
        Javac.parts(type)
                .filter(part -> part.getKind() == TypeKind.DECLARED)
                .forEach(part -> add((TypeElement) ((DeclaredType) part).asElement()));
    }

    private void add(TypeElement type) {
        ClassRef name = types.classRef(type);
        if (name.isUsers() && found.add(name)) {
            type.getRecordComponents().forEach(component -> addAll(component.asType()));
            type.getPermittedSubclasses().forEach(this::addAll);
        }
    }
}
