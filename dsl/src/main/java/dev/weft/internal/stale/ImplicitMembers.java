package dev.weft.internal.stale;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.RecordAttribute;
import java.lang.classfile.attribute.RecordComponentInfo;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.constant.ConstantDescs;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Tells which members of a record do what javac would have written. The processor asks the same, in {@code
 * CompiledRecords}.
 */
final class ImplicitMembers {
    private final ClassModel type;
    private final List<RecordComponentInfo> components;

    ImplicitMembers(ClassModel type) {
        this.type = type;
        components = type.findAttribute(Attributes.record())
                .map(RecordAttribute::components)
                .orElse(List.of());
    }

    /** Packages do not count, as shading moves them. */
    boolean hasComponents(String names, String types) {
        return join(each -> each.name().stringValue()).equals(names)
                && join(each -> each.descriptorSymbol().displayName()).equals(types.replaceAll("[^,]*\\.", ""));
    }

    private String join(Function<RecordComponentInfo, String> word) {
        return components.stream().map(word).collect(Collectors.joining(","));
    }

    /** Nothing can be told of a class that JaCoCo has instrumented on disk. */
    boolean isImplicit(String key) {
        return type.methods().stream()
                .anyMatch(
                        method -> Disassembly.isProbe(method) || (ClassPath.names(key, method) && isImplicit(method)));
    }

    private boolean isImplicit(MethodModel method) {
        List<Instruction> code = method.code().stream()
                .flatMap(CodeModel::elementStream)
                .filter(Instruction.class::isInstance)
                .map(Instruction.class::cast)
                .toList();
        if (method.methodName().equalsString(ConstantDescs.INIT_NAME)) {
            return keepsArguments(code);
        }
        return (code.size() == 3 && code.get(1) instanceof FieldInstruction field)
                ? field.name().equalsString(method.methodName().stringValue())
                : code.stream()
                        .anyMatch(each -> each instanceof InvokeDynamicInstruction call
                                && call.bootstrapMethod().owner().displayName().equals("ObjectMethods"));
    }

    private boolean keepsArguments(List<Instruction> code) {
        boolean keeps = code.size() == 3 * components.size() + 3;
        for (int i = 0, slot = 1; keeps && i < components.size(); i++) {
            keeps = code.get(3 * i + 3) instanceof LoadInstruction argument
                    && argument.slot() == slot
                    && code.get(3 * i + 4) instanceof FieldInstruction field
                    && field.name().equalsString(components.get(i).name().stringValue());
            slot += TypeKind.from(components.get(i).descriptorSymbol()).slotSize();
        }
        return keeps;
    }
}
