package dev.weft.internal.stale;

import java.lang.classfile.Annotation;
import java.lang.classfile.AnnotationValue;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.PermittedSubclassesAttribute;
import java.lang.classfile.attribute.RuntimeInvisibleAnnotationsAttribute;
import java.lang.classfile.attribute.RuntimeVisibleAnnotationsAttribute;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewPrimitiveArrayInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A class's members as text that is equal when they do the same. It leaves out debugging information, places in the
 * constant pool, the numbering of lambdas, and what shading changes.
 */
final class Disassembly {
    /** In place of a member: the fields of a record or an enum. */
    private static final String OUTLINE = "class";
    /** In place of a member: what the class inherits and permits, and the layouts of its fields. */
    private static final String LINEAGE = "extends";

    /** In place of a member: all the code, any of which could write a private table. */
    static final String EVERYTHING = "*";

    private static final Pattern PACKAGE = Pattern.compile("^(\\[*L|/)?([\\w$]+[./])+");

    private final ClassModel type;
    private final Map<String, String> topLevels;

    /** Classes in {@code topLevels} go by the names that it gives them, the JDK's by theirs, and others by simple names. */
    Disassembly(byte[] classFile, Map<String, String> topLevels) {
        type = ClassFile.of().parse(classFile);
        this.topLevels = topLevels;
    }

    boolean isSynthetic() {
        return type.flags().has(AccessFlag.SYNTHETIC);
    }

    /** Whether JaCoCo has put its probes into the file itself. */
    boolean isInstrumented() {
        return type.methods().stream().anyMatch(Disassembly::isProbe);
    }

    static boolean isProbe(MethodModel method) {
        return method.methodName().equalsString("$jacocoInit");
    }

    /** A member is a method's key, a static field's name, or one of the words above. */
    String of(String member) {
        if (member.equals(EVERYTHING)) {
            List<ClassEntry> nest = type.findAttribute(Attributes.nestMembers())
                    .map(all -> all.nestMembers())
                    .orElse(List.of());
            return text(
                    nest,
                    fields(_ -> true),
                    methods(method -> !isLambda(method.methodName().stringValue())));
        } else if (member.equals(LINEAGE)) {
            return lineage();
        } else if (member.equals(OUTLINE)) {
            return outline();
        } else if (member.startsWith(ConstantDescs.INIT_NAME)) {
            // An enum's constructors have more parameters than their keys.
            return methods(method -> method.methodName().equalsString(ConstantDescs.INIT_NAME));
        } else if (member.endsWith(")")) {
            return methods(method -> ClassPath.names(member, method));
        }
        return text(
                fields(field -> field.fieldName().equalsString(member)),
                methods(method -> method.methodName().equalsString(ConstantDescs.CLASS_INIT_NAME)));
    }

    private String outline() {
        boolean isRecord = type.findAttribute(Attributes.record()).isPresent();
        if (!isRecord && !type.flags().has(AccessFlag.ENUM)) {
            return "";
        }
        Predicate<MethodModel> isAccessor = method -> type.fields().stream()
                .anyMatch(field -> isRecord && ClassPath.names(field.fieldName().stringValue() + "()", method));
        // An enum whose constants gain bodies is no longer final.
        return text(
                type.flags().has(AccessFlag.FINAL),
                fields(field ->
                        field.flags().has(AccessFlag.ENUM) || !field.flags().has(AccessFlag.STATIC)),
                methods(isAccessor));
    }

    private String lineage() {
        List<String> layouts = type.fields().stream()
                .filter(field -> !field.flags().has(AccessFlag.STATIC))
                .map(field -> text(
                        field.findAttribute(Attributes.signature())
                                .map(generic ->
                                        generic.signature().stringValue().replaceAll("L([\\w$]+/)+", "L"))
                                .orElse(""),
                        options(
                                field.findAttribute(Attributes.runtimeVisibleAnnotations())
                                        .map(RuntimeVisibleAnnotationsAttribute::annotations),
                                "Length")))
                .toList();
        return text(
                type.superclass().orElse(null),
                type.interfaces(),
                type.findAttribute(Attributes.permittedSubclasses())
                        .map(PermittedSubclassesAttribute::permittedSubclasses)
                        .orElse(List.of()),
                fields(field -> !field.flags().has(AccessFlag.STATIC)),
                layouts);
    }

    private String fields(Predicate<FieldModel> wanted) {
        return text(type.fields().stream()
                .filter(wanted)
                .map(field -> text(field.flags().flagsMask(), field.fieldName(), field.fieldTypeSymbol()))
                .toList());
    }

    private String methods(Predicate<MethodModel> wanted) {
        return type.methods().stream()
                .filter(wanted)
                .map(method -> text(method.methodName(), method.methodTypeSymbol(), options(method), code(method)))
                .sorted()
                .collect(Collectors.joining("\n"));
    }

    private static List<String> options(MethodModel method) {
        return options(
                method.findAttribute(Attributes.runtimeInvisibleAnnotations())
                        .map(RuntimeInvisibleAnnotationsAttribute::annotations),
                "Kernel");
    }

    private static List<String> options(Optional<List<Annotation>> annotations, String name) {
        return annotations.stream()
                .flatMap(List::stream)
                .filter(annotation -> annotation.classSymbol().displayName().equals(name))
                .flatMap(annotation -> annotation.elements().stream())
                .map(element -> element.name() + "=" + values(element.value()).toList())
                .sorted()
                .toList();
    }

    private static Stream<Object> values(AnnotationValue value) {
        return switch (value) {
            case AnnotationValue.OfArray array -> array.values().stream().flatMap(Disassembly::values);
            case AnnotationValue.OfConstant constant -> Stream.of(constant.resolvedValue());
            default -> Stream.empty();
        };
    }

    private List<String> code(MethodModel method) {
        List<CodeElement> code = method.code().map(CodeModel::elementList).orElse(List.of());
        Map<Label, Integer> targets = new HashMap<>();
        int count = 0;
        for (CodeElement element : code) {
            if (element instanceof LabelTarget target) {
                targets.put(target.label(), count);
            } else if (element instanceof Instruction) {
                count++;
            }
        }
        return code.stream()
                .filter(Instruction.class::isInstance)
                .map(instruction -> instruction((Instruction) instruction, targets))
                .toList();
    }

    private String instruction(Instruction instruction, Map<Label, Integer> targets) {
        return switch (instruction) {
            case ConstantInstruction constant -> text(constant.typeKind(), constant.constantValue());
            case LoadInstruction load -> text("load", load.typeKind(), load.slot());
            case StoreInstruction store -> text("store", store.typeKind(), store.slot());
            case IncrementInstruction increment -> text("increment", increment.slot(), increment.constant());
            case BranchInstruction branch -> text(branch.opcode(), targets.get(branch.target()));
            case TableSwitchInstruction choice -> cases(choice.cases(), choice.defaultTarget(), targets);
            case LookupSwitchInstruction choice -> cases(choice.cases(), choice.defaultTarget(), targets);
            case FieldInstruction field -> text(field.opcode(), field.owner(), field.name(), field.typeSymbol());
            case InvokeInstruction call -> text(call.opcode(), call.owner(), call.name(), call.typeSymbol());
            case InvokeDynamicInstruction call ->
                text(call.bootstrapMethod(), call.name(), call.typeSymbol(), call.bootstrapArgs());
            case NewObjectInstruction creation -> text(creation.opcode(), creation.className());
            case NewPrimitiveArrayInstruction array -> text(array.opcode(), array.typeKind());
            case NewReferenceArrayInstruction array -> text(array.opcode(), array.componentType());
            case NewMultiArrayInstruction array -> text(array.opcode(), array.arrayType(), array.dimensions());
            case TypeCheckInstruction check -> text(check.opcode(), check.type());
            default -> text(instruction.opcode());
        };
    }

    private String cases(List<SwitchCase> cases, Label otherwise, Map<Label, Integer> targets) {
        return text(
                cases.stream()
                        .map(each -> text(each.caseValue(), targets.get(each.target())))
                        .toList(),
                targets.get(otherwise));
    }

    private String text(@Nullable Object... parts) {
        return list(Arrays.asList(parts));
    }

    private String list(List<?> parts) {
        return parts.stream().map(this::operand).collect(Collectors.joining(" ", "(", ")"));
    }

    private String operand(@Nullable Object operand) {
        return switch (operand) {
            case List<?> list -> list(list);
            case ClassEntry entry -> name(entry.asSymbol());
            case ClassDesc name -> name(name);
            case MethodTypeDesc method -> text(method.parameterList(), method.returnType());
            case DirectMethodHandleDesc handle
            when isLambda(handle.methodName()) ->
                text(type.methods().stream()
                        .filter(body -> body.methodName().equalsString(handle.methodName()))
                        .map(this::code)
                        .toList());
            case DirectMethodHandleDesc handle ->
                text(handle.kind(), handle.owner(), handle.methodName(), handle.invocationType());
            case DynamicConstantDesc<?> constant -> text(constant.constantName(), constant.bootstrapArgsList());
            case String string -> PACKAGE.matcher(string).replaceFirst("");
            case null, default -> String.valueOf(operand);
        };
    }

    private static boolean isLambda(String methodName) {
        return methodName.startsWith("lambda$");
    }

    private String name(ClassDesc name) {
        if (name.isArray()) {
            return name(name.componentType()) + "[]";
        }
        String topLevel = (name.packageName().isEmpty() ? "" : name.packageName() + ".")
                + name.displayName().replaceFirst("\\$.*", "");
        return (topLevel.startsWith("java.") ? topLevel : topLevels.getOrDefault(topLevel, "")) + ":"
                + name.displayName();
    }
}
