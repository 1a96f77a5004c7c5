package dev.weft.processor.front;

import dev.weft.processor.ir.Limits;
import dev.weft.processor.model.ArrayClass;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Signature;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Reads and checks a kernel's declaration. It needs no method body, so launchers can be written first. */
public final class SignatureReader {
    public static final String KERNEL = "dev.weft.Kernel";

    private static final int LARGEST_GROUP = 1 << 16;
    private static final int LARGEST_SUB_GROUP = 64;

    private final Javac javac;
    private final TypeReader types;

    /** A declaration that cannot be a kernel. */
    public static final class InvalidException extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final transient Element element;

        InvalidException(Element element, String message) {
            super(message, null, false, false);
            this.element = element;
        }

        public Element element() {
            return element;
        }
    }

    public SignatureReader(Javac javac) {
        this.javac = javac;
        types = new TypeReader(javac);
    }

    public static List<ExecutableElement> kernelsOf(TypeElement type) {
        return ElementFilter.methodsIn(type.getEnclosedElements()).stream()
                .filter(method -> Javac.hasAnnotation(method, KERNEL))
                .toList();
    }

    /** Whether every type that the declaration names exists yet. */
    public static boolean isResolved(ExecutableElement method) {
        return Javac.isSound(method.asType());
    }

    public Signature read(ExecutableElement method) {
        require(
                method.getModifiers().contains(Modifier.STATIC),
                method,
                "a kernel must be static, because a device has no this; pass the fields that it needs as parameters");
        require(
                !method.getModifiers().contains(Modifier.NATIVE),
                method,
                "a kernel is compiled from its body; remove native and write one");
        require(
                !isPrivate(method),
                method,
                "a kernel and its class may not be private, because its launcher is in another class;"
                        + " make it package-private");
        require(
                method.getReturnType().getKind() == TypeKind.VOID,
                method,
                "a kernel must return void; write its results into an array parameter");
        require(
                method.getTypeParameters().isEmpty(),
                method,
                "a kernel cannot be generic; write one for each type, and share a generic helper");
        require(
                method.getThrownTypes().isEmpty(),
                method,
                "a kernel's exception reaches the host as a KernelException; remove the throws clause, and throw"
                        + " an unchecked exception");
        requireOwnName(method);

        List<? extends VariableElement> declared = method.getParameters();
        String first = declared.isEmpty() ? "" : name(declared.getFirst().asType());
        require(
                first.equals("dev.weft.WorkItem") || first.equals("dev.weft.GroupItem"),
                declared.isEmpty() ? method : declared.getFirst(),
                "a kernel's first parameter says which item it is; make it a WorkItem or a GroupItem");
        List<Signature.Parameter> parameters = declared.stream()
                .skip(1)
                .map(parameter ->
                        parameter(parameter.getSimpleName().toString(), parameter.asType(), parameter, List.of()))
                .toList();
        require(
                parameters.stream().mapToInt(SignatureReader::bytes).sum() <= Limits.ARGUMENT_BYTES,
                method,
                "a kernel may have " + Limits.ARGUMENT_BYTES + " bytes of arguments, counting 24 for an array and 16"
                        + " more for each axis of a view; move some into a StructArray");
        return new Signature(types.methodRef(method), first.endsWith("GroupItem"), options(method), parameters);
    }

    private static void requireOwnName(ExecutableElement method) {
        String name = method.getSimpleName().toString();
        List<ExecutableElement> siblings = kernelsOf(Javac.owner(method));
        for (ExecutableElement earlier : siblings.subList(0, siblings.indexOf(method))) {
            String other = earlier.getSimpleName().toString();
            require(
                    !name.equals(other) && !name.equals(other + "Plan") && !other.equals(name + "Plan"),
                    method,
                    "the launcher or plan of this kernel would clash with that of " + other + "; rename one of them");
        }
    }

    private Signature.Options options(ExecutableElement method) {
        Map<String, Object> values = new HashMap<>();
        javac.elements
                .getElementValuesWithDefaults(Javac.annotation(method, KERNEL).orElseThrow())
                .forEach((key, value) -> values.put(key.getSimpleName().toString(), value.getValue()));
        List<Integer> shape = new ArrayList<>();
        if (values.get("groupSize") instanceof List<?> sizes) {
            sizes.forEach(
                    size -> shape.add(((AnnotationValue) size).getValue() instanceof Integer number ? number : 0));
        }
        require(
                shape.size() <= 3
                        && shape.stream().allMatch(size -> size > 0)
                        && shape.stream().mapToDouble(size -> size).reduce(1, (a, b) -> a * b) <= LARGEST_GROUP,
                method,
                "groupSize takes one to three positive sizes, of at most " + LARGEST_GROUP + " items in all; most GPUs"
                        + " allow 1024");
        while (!shape.isEmpty() && shape.size() < 3) {
            shape.add(1);
        }
        int lanes = values.get("subGroupSize") instanceof Integer number ? number : 0;
        require(
                lanes == 0 || lanes == -1 || (lanes > 0 && lanes <= LARGEST_SUB_GROUP && Integer.bitCount(lanes) == 1),
                method,
                "subGroupSize takes a power of two up to " + LARGEST_SUB_GROUP
                        + "; or use SubGroup.NEGOTIATED or SubGroup.DRIVER_CHOICE");
        return new Signature.Options(
                List.copyOf(shape),
                lanes,
                Boolean.TRUE.equals(values.get("checked")),
                Boolean.TRUE.equals(values.get("fastMath")));
    }

    private Signature.Parameter parameter(String name, TypeMirror type, Element culprit, List<TypeMirror> outer) {
        require(
                Javac.parts(type).flatMap(each -> types.declared(each).stream()).noneMatch(SignatureReader::isPrivate),
                culprit,
                "the launcher, which is in another class, cannot name the private type in " + type
                        + "; make it package-private");
        require(!types.layouts.repeats(type, outer), culprit, "a record cannot contain itself; use an index instead");
        List<TypeMirror> inside = Stream.concat(outer.stream(), Stream.of(type)).toList();
        Optional<ArrayClass> array = ArrayClass.named(name(type));
        if (array.isPresent()) {
            return new Signature.Array(name, array.get(), struct(array.get(), type, culprit));
        }
        Optional<Primitive> primitive = types.primitive(type);
        if (primitive.isPresent()) {
            return new Signature.Scalar(name, primitive.get(), !type.getKind().isPrimitive());
        }
        return switch (types.layouts.of(type)) {
            case TypeRef.OfEnum choice -> new Signature.Choice(name, choice);
            case TypeRef.OfRecord _, TypeRef.OfGenericRecord _ -> {
                TypeElement record = types.declared(type).orElseThrow();
                yield new Signature.Aggregate(
                        name,
                        types.classRef(record),
                        record.getRecordComponents().stream()
                                .map(each -> parameter(
                                        each.getSimpleName().toString(),
                                        types.layouts.typeOf(each, (DeclaredType) type),
                                        culprit,
                                        inside))
                                .toList());
            }
            case TypeRef.OfSealed sealed ->
                new Signature.Variants(
                        name,
                        sealed.name(),
                        types.layouts.cases((DeclaredType) type).stream()
                                .map(each -> variant(each, culprit, inside))
                                .toList());
            case TypeRef.OfArray _ ->
                throw new InvalidException(
                        culprit,
                        "a Java array stays on the host; take one of Weft's, such as FloatArray, and fill it with"
                                + " FloatArray.of(device, values)");
            default ->
                throw new InvalidException(
                        culprit,
                        "a kernel takes primitives, enums, Weft's arrays and views, and records and sealed "
                                + "interfaces of those, not "
                                + type
                                + (type.getKind() == TypeKind.DECLARED
                                        ? "; pass the values that it needs"
                                        : "; give the record exact type arguments"));
        };
    }

    private Signature.Variant variant(DeclaredType type, Element culprit, List<TypeMirror> outer) {
        TypeElement element = (TypeElement) type.asElement();
        require(
                javac.elements.getPackageOf(element).equals(javac.elements.getPackageOf(culprit))
                        || Javac.enclosingTypes(element)
                                .allMatch(each -> each.getModifiers().contains(Modifier.PUBLIC)),
                culprit,
                "the launcher, which is in another package, must tell whether it has a " + element
                        + "; make that class public");
        return new Signature.Variant(
                types.classRef(element),
                type.toString(),
                parameter(element.getSimpleName().toString(), type, culprit, outer));
    }

    private @Nullable TypeRef struct(ArrayClass array, TypeMirror type, Element culprit) {
        if (array.content() != ArrayClass.Content.STRUCT) {
            return null;
        }
        return typeArguments(type).stream()
                .map(types.layouts::of)
                .filter(layout -> layout.erased() instanceof TypeRef.OfRecord)
                .findFirst()
                .orElseThrow(() -> new InvalidException(
                        culprit,
                        "a kernel must know a StructArray's layout; name its record, as in StructArray<Body>"));
    }

    private static List<? extends TypeMirror> typeArguments(TypeMirror type) {
        return type instanceof DeclaredType declared ? declared.getTypeArguments() : List.of();
    }

    private static int bytes(Signature.Parameter parameter) {
        return switch (parameter) {
            case Signature.Scalar scalar -> Math.max(4, scalar.type().bytes());
            case Signature.Choice _ -> 4;
            case Signature.Array array -> 24 + 16 * array.type().rank();
            case Signature.Aggregate record ->
                record.components().stream().mapToInt(SignatureReader::bytes).sum();
            case Signature.Variants sealed ->
                4
                        + sealed.cases().stream()
                                .mapToInt(each -> bytes(each.value()))
                                .sum();
        };
    }

    private String name(TypeMirror type) {
        return types.declared(type)
                .map(element -> element.getQualifiedName().toString())
                .orElse("");
    }

    private static boolean isPrivate(Element element) {
        return Stream.concat(Stream.of(element), Javac.enclosingTypes(element))
                .anyMatch(each -> each.getModifiers().contains(Modifier.PRIVATE));
    }

    private static void require(boolean holds, Element culprit, String message) {
        if (!holds) {
            throw new InvalidException(culprit, message);
        }
    }
}
