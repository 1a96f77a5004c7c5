package dev.weft.processor.front;

import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Lineage;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Term;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.constant.ClassDesc;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;

/**
 * Makes a model of a record that has only a class file. It has a body for the canonical constructor if that only keeps
 * its arguments, and lacks what javac wrote, as the model of a source does. Every other method is refused.
 */
final class CompiledRecords {
    private final TypeReader types;
    private final TypeElement record;
    private final ClassRef name;
    private final List<MethodModel> compiled;

    private CompiledRecords(Javac javac, TypeElement record, byte[] classFile) {
        this.record = record;
        types = new TypeReader(javac);
        name = types.classRef(record);
        compiled = ClassFile.of().parse(classFile).methods();
    }

    static ClassModel read(Javac javac, TypeElement record) {
        try (InputStream input = javac.elements.getFileObjectOf(record).openInputStream()) {
            return new CompiledRecords(javac, record, input.readAllBytes()).model();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ClassModel model() {
        List<ClassModel.Method> methods = record.getEnclosedElements().stream()
                .filter(ExecutableElement.class::isInstance)
                .flatMap(method -> method((ExecutableElement) method).stream())
                .toList();
        return new ClassModel(
                name,
                name.topLevel(),
                false,
                false,
                types.components(record),
                types.defaults(record.asType()),
                List.of(),
                methods,
                new Lineage(
                        Lineage.Kind.RECORD,
                        types.supertypeRefs(record),
                        null,
                        List.of(),
                        List.of(),
                        types.canonical(record)));
    }

    private Optional<ClassModel.Method> method(ExecutableElement method) {
        MethodRef reference = types.methodRef(method);
        boolean isImplicit = compiled.stream().anyMatch(each -> isNamed(reference, each) && isImplicit(each));
        if (isImplicit && method.getKind() != ElementKind.CONSTRUCTOR) {
            return Optional.empty();
        }
        Position position = new Position(name.shortName() + ".class", 0, "");
        List<Local> parameters = IntStream.range(0, method.getParameters().size())
                .mapToObj(i -> new Local(
                        i, method.getParameters().get(i).getSimpleName().toString(), false))
                .toList();
        Term body = isImplicit
                ? new Term.Construct(
                        name, parameters.stream().<Term>map(Term.Use::new).toList())
                : new Term.Refused(position, reference + " is no device code");
        return Optional.of(new ClassModel.Method(
                position,
                reference,
                method.getModifiers().contains(Modifier.STATIC),
                types.overridden(method),
                parameters,
                null,
                body,
                List.of()));
    }

    private static boolean isNamed(MethodRef reference, MethodModel method) {
        return method.methodName().equalsString(reference.name())
                && method.methodTypeSymbol().parameterList().stream()
                        .map(ClassDesc::displayName)
                        .collect(Collectors.joining(","))
                        .equals(reference.parameters().replaceAll("[^,]*\\.", ""));
    }

    /** Whether it does what javac would have written. The run time asks the same, in {@code ImplicitMembers}. */
    private boolean isImplicit(MethodModel method) {
        List<Instruction> code = method.code().stream()
                .flatMap(CodeModel::elementStream)
                .filter(Instruction.class::isInstance)
                .map(Instruction.class::cast)
                .toList();
        if (method.methodName().equalsString(MethodRef.CONSTRUCTOR)) {
            return keepsArguments(method, code);
        }
        return (code.size() == 3 && code.get(1) instanceof FieldInstruction field)
                ? field.opcode() == Opcode.GETFIELD
                        && method.methodTypeSymbol().parameterCount() == 0
                        && field.name().equalsString(method.methodName().stringValue())
                : code.stream()
                        .anyMatch(each -> each instanceof InvokeDynamicInstruction call
                                && call.bootstrapMethod().owner().displayName().equals("ObjectMethods"));
    }

    private boolean keepsArguments(MethodModel constructor, List<Instruction> code) {
        List<ClassDesc> parameters = constructor.methodTypeSymbol().parameterList();
        int count = record.getRecordComponents().size();
        boolean keeps = parameters.size() == count && code.size() == 3 * count + 3;
        for (int i = 0, slot = 1; keeps && i < count; i++) {
            keeps = code.get(3 * i + 3) instanceof LoadInstruction argument
                    && argument.slot() == slot
                    && code.get(3 * i + 4) instanceof FieldInstruction field
                    && record.getRecordComponents()
                            .get(i)
                            .getSimpleName()
                            .contentEquals(field.name().stringValue());
            slot += TypeKind.from(parameters.get(i)).slotSize();
        }
        return keeps;
    }
}
