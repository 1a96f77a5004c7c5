package dev.weft.processor.front;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.MethodRef;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.TypeElement;

/** Lombok edits the user's javac's trees, which the {@link ShadowCompiler} does not read. */
final class Lombok {
    static final String ADVICE =
            "Weft reads the source as it is written, without what Lombok adds; write out what the kernel uses";

    private Lombok() {}

    static boolean isImportedBy(CompilationUnitTree unit) {
        return unit.getImports().stream()
                .anyMatch(line -> line.getQualifiedIdentifier().toString().startsWith("lombok."));
    }

    /** Its other members are errors if a kernel uses them. For this one, {@code Object}'s would be taken in silence. */
    static Optional<ClassModel.Method> equalsOf(SourceFile file, Tree tree, TypeElement type) {
        if (Stream.of("Data", "Value", "EqualsAndHashCode")
                .noneMatch(name -> Javac.hasAnnotation(type, "lombok." + name))) {
            return Optional.empty();
        }
        Local other = new Member(file, List.of()).newLocal("other", false);
        return Optional.of(new ClassModel.Method(
                file.position(tree),
                new MethodRef(file.types.classRef(type), "equals", Object.class.getName()),
                false,
                List.of(),
                List.of(other),
                null,
                file.refuse(tree, "this class's equals is Lombok's. " + ADVICE),
                List.of()));
    }
}
