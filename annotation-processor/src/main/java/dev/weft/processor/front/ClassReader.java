package dev.weft.processor.front;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.Lineage;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/** Reads the classes of one file. A member that cannot run on a device is read too, as its reason. */
final class ClassReader {
    private final SourceFile file;
    private final List<ClassTree> classes = new ArrayList<>();
    private final TableUses tables;
    private final boolean isNearLombok;

    private final List<Diagnostic<? extends JavaFileObject>> errors;
    private final Set<String> unresolved = new HashSet<>();

    /** {@code unresolved} has the messages that members are refused with for want of a name. */
    record Result(List<ClassModel> classes, boolean hasErrors, Set<String> unresolved) {}

    ClassReader(SourceFile file, List<Diagnostic<? extends JavaFileObject>> errors, boolean isNearLombok) {
        this.isNearLombok = isNearLombok;
        this.file = file;
        this.errors = errors;
        tables = new TableUses(file);
    }

    Result readAll() {
        new Member.Writes(file) {
            @Override
            void found(ClassTree type) {
                classes.add(type);
            }
        }.scan(file.unit.getTypeDecls(), null);
        List<ClassModel> models = new ArrayList<>();
        for (ClassTree tree : classes) {
            if (file.findElement(tree).orElse(null) instanceof TypeElement type
                    && (type.getNestingKind() != NestingKind.ANONYMOUS || type.getKind() == ElementKind.ENUM)) {
                String home = models.isEmpty()
                        ? type.getQualifiedName().toString()
                        : models.getFirst().file();
                models.add(read(tree, type, home));
            }
        }
        return new Result(models, !errors.isEmpty(), unresolved);
    }

    private ClassModel read(ClassTree tree, TypeElement type, String home) {
        boolean isValue = type.getKind() == ElementKind.RECORD || type.getKind() == ElementKind.ENUM;
        boolean hasObjects = isValue || Javac.isOrdinaryClass(type);
        List<VariableElement> fields = ElementFilter.fieldsIn(type.getEnclosedElements()).stream()
                .filter(field -> hasObjects && !field.getModifiers().contains(Modifier.STATIC))
                .toList();
        List<ClassModel.Constant> constants = new ArrayList<>();
        List<ClassModel.Method> methods = new ArrayList<>();
        for (Tree member : tree.getMembers()) {
            Element element = file.findElement(member).orElse(null);
            if (element == null) {
                continue;
            }
            boolean isStatic = element.getModifiers().contains(Modifier.STATIC);
            if (member instanceof VariableTree field && isStatic) {
                constants.add(constant(field, element));
            } else if (member instanceof MethodTree method
                    && method.getBody() != null
                    && (isStatic || hasObjects || type.getKind().isInterface())
                    && !(element.getKind() == ElementKind.CONSTRUCTOR
                            && type.getNestingKind() == NestingKind.ANONYMOUS)) {
                methods.add(method(tree, method, (ExecutableElement) element, fields));
            }
        }
        Lombok.equalsOf(file, tree, type)
                .filter(added -> methods.stream().noneMatch(own -> own.name().equals(added.name())))
                .ifPresent(methods::add);
        Lineage lineage = LineageReader.read(file, tree, type, fields);
        return new ClassModel(
                file.types.classRef(type),
                home,
                Javac.isDeviceCode(type)
                        || Javac.enclosingTypes(type).anyMatch(new SignatureReader(file.javac)::hasTemplates),
                !lineage.bodies().isEmpty(),
                type.getKind() == ElementKind.ENUM
                        ? fields.stream()
                                .map(field -> new ClassModel.Field(
                                        field.getSimpleName().toString(), file.types.typeRef(field.asType())))
                                .toList()
                        : file.types.components(type),
                file.types.defaults(type.asType()),
                constants,
                methods,
                lineage);
    }

    private ClassModel.Constant constant(VariableTree tree, Element field) {
        Optional<Position> write = tables.firstWrite(field);
        boolean isComputed = tree.getInitializer() == null || tables.isFilledAtStart(tree, field);
        Term value;
        if (isComputed) {
            value = file.refuse(
                    tree,
                    tree.getName() + " gets its value only when the program runs, and then a launch can pass only "
                            + "primitives, enums, and records and arrays of those; give it an initialiser, or "
                            + "create it in the kernel");
        } else if (write.isPresent()) {
            value = file.refuse(
                    tree,
                    "a table is constant on a device, but " + tree.getName() + " is written to at " + write.get()
                            + "; pass it as an array parameter instead");
        } else {
            value = unlessErroneous(
                    tree, () -> new Member(file, List.of(tree)).terms.read(tree.getInitializer(), field.asType()));
        }
        boolean mayBePassed = field.getKind() == ElementKind.FIELD && (isComputed || write.isEmpty());
        return new ClassModel.Constant(
                tree.getName().toString(),
                value,
                tables.isReadOnly(tree, field),
                Assumptions.of(file, List.of(tree), field),
                mayBePassed ? file.types.layouts.of(field.asType()) : null);
    }

    private ClassModel.Method method(
            ClassTree owner, MethodTree tree, ExecutableElement method, List<VariableElement> fields) {
        List<Tree> trees = method.getKind() == ElementKind.CONSTRUCTOR
                ? ConstructorReader.withInitialisers(file, owner, tree)
                : List.of(tree);
        Member member = new Member(file, trees);
        List<Local> parameters =
                method.getParameters().stream().map(member::local).toList();
        Term body = unlessErroneous(tree, () -> {
            if (method.getKind() == ElementKind.CONSTRUCTOR) {
                return new ConstructorReader(member, fields).read(owner, tree, method);
            }
            return member.steps.body(tree.getBody(), method.getReturnType());
        });
        boolean allPrimitive = body instanceof Term.Compute
                && method.getModifiers().contains(Modifier.STATIC)
                && method.getReturnType().getKind().isPrimitive()
                && method.getParameters().stream()
                        .allMatch(parameter -> parameter.asType().getKind().isPrimitive());
        List<Primitive> primitives = method.getParameters().stream()
                .flatMap(parameter -> file.types.primitive(parameter.asType()).stream())
                .toList();
        return new ClassModel.Method(
                file.position(tree),
                file.types.methodRef(method),
                method.getModifiers().contains(Modifier.STATIC),
                file.types.overridden(method),
                parameters,
                allPrimitive ? primitives : null,
                body,
                Assumptions.of(file, trees, method));
    }

    /** A member with an error is refused in javac's own words, since javac stops when the processor fails. */
    private Term unlessErroneous(Tree tree, Supplier<Term> reader) {
        for (Diagnostic<?> error : errors) {
            if (file.isIn(tree, error)) {
                return erroneous(error);
            }
        }
        try {
            return reader.get();
        } catch (Javac.ErroneousException _) {
            String message = "this uses something whose declaration has errors; mend those first";
            unresolved.add(message);
            return errors.isEmpty() ? file.refuse(tree, message) : erroneous(errors.getFirst());
        }
    }

    private Term erroneous(Diagnostic<?> error) {
        String message = error.getMessage(Locale.ROOT) + (isNearLombok ? "\n" + Lombok.ADVICE : "");
        if (error.getCode().matches("compiler\\.err\\.(cant\\.resolve|doesnt\\.exist|cant\\.access).*")) {
            unresolved.add(message);
        }
        return new Term.Refused(file.position(error), message);
    }
}
