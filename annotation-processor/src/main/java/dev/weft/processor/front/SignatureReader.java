package dev.weft.processor.front;

import static dev.weft.processor.front.InvalidDeclaration.require;

import dev.weft.processor.ir.Limits;
import dev.weft.processor.model.Signature;
import dev.weft.processor.model.Witness;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Reads and checks a kernel's declaration. It needs no method body, so launchers can be written first. */
public final class SignatureReader {
    public static final String KERNEL = "dev.weft.Kernel";
    public static final String SPECIALIZE = "dev.weft.Specialize";

    private static final int LARGEST_GROUP = 1 << 16;
    private static final int LARGEST_SUB_GROUP = 64;

    private final Javac javac;
    private final TypeReader types;
    private final ParameterReader parameters;

    public SignatureReader(Javac javac) {
        this.javac = javac;
        types = new TypeReader(javac);
        parameters = new ParameterReader(javac);
    }

    public static List<ExecutableElement> kernelsOf(TypeElement type) {
        return annotated(type, KERNEL);
    }

    static List<ExecutableElement> annotated(TypeElement type, String annotation) {
        return ElementFilter.methodsIn(type.getEnclosedElements()).stream()
                .filter(method -> Javac.hasAnnotation(method, annotation))
                .toList();
    }

    /** Whether every type that the declaration names exists yet. */
    public static boolean isResolved(ExecutableElement method) {
        return Javac.isSound(method.asType());
    }

    public static boolean isStrayParameter(Element annotated) {
        return annotated instanceof VariableElement
                && !Javac.hasAnnotation(Objects.requireNonNull(annotated.getEnclosingElement()), KERNEL);
    }

    /** Such a class is device code, since other builds compile its kernels. */
    public boolean hasTemplates(TypeElement type) {
        return kernelsOf(type).stream().anyMatch(kernel -> openParameter(kernel).isPresent());
    }

    Optional<? extends VariableElement> openParameter(ExecutableElement kernel) {
        return openParameters(kernel).stream().findFirst();
    }

    private List<? extends VariableElement> openParameters(ExecutableElement kernel) {
        return kernel.getParameters().stream()
                .skip(1)
                .filter(parameters::isOpen)
                .toList();
    }

    /** One for each instance, if the kernel is generic. */
    public List<Signature> read(ExecutableElement method) {
        requireCallable(method, "a kernel");
        require(
                method.getReturnType().getKind() == TypeKind.VOID,
                method,
                "a kernel must return void; write its results into an array parameter");
        requireOwnName(method);
        List<? extends VariableElement> declared = method.getParameters();
        require(
                item(method).isPresent(),
                declared.isEmpty() ? method : declared.getFirst(),
                "a kernel's first parameter says which item it is; make it a WorkItem or a GroupItem, or a TileItem for tiles");
        List<? extends VariableElement> open = openParameters(method);
        require(
                open.size() <= 1,
                open.isEmpty() ? method : open.getLast(),
                "a template is compiled for the result of one @Specialize method; take one record that holds"
                        + " all that its caller chooses");
        Optional<TypeMirror> taken = openParameter(method).map(Element::asType);
        require(
                taken.stream().allMatch(type -> type.getKind() == TypeKind.DECLARED && !types.namesPrivateClass(type)),
                open.isEmpty() ? method : open.getFirst(),
                "javac finds a template by the class that it takes, which may not be private; wrap the value in a record"
                        + " that is package-private or public");

        List<Substitution> instances = Substitution.instances(javac, method);
        requireInferable(instances.getFirst(), taken);
        List<Signature> signatures = instances.stream()
                .map(instance -> read(instance, Signature.Open::new, method))
                .toList();
        requireDistinct(
                method,
                instances,
                instance -> List.of(
                        Witness.all(signatures.get(instances.indexOf(instance)).parameters()),
                        String.valueOf(taken.map(instance::apply))));
        return signatures;
    }

    /** {@code open} gives the parameter of that name which makes it a template. */
    Signature read(Substitution instance, Function<String, Signature.Parameter> open, Element culprit) {
        ExecutableElement method = instance.method();
        List<Signature.Parameter> all = method.getParameters().stream()
                .skip(1)
                .map(each -> parameters.isOpen(each)
                        ? open.apply(each.getSimpleName().toString())
                        : parameters.read(each, instance))
                .toList();
        require(
                all.stream()
                                .flatMap(Signature.Parameter::leaves)
                                .limit(Limits.ARGUMENTS + 1L)
                                .count()
                        <= Limits.ARGUMENTS,
                culprit,
                "a kernel may declare " + Limits.ARGUMENTS
                        + " numbers, arrays and views; move numbers into a StructArray,"
                        + " or join arrays into a view with one more axis");
        return new Signature(
                types.methodRef(method), instance.numberTypes(), item(method).orElseThrow(), options(method), all);
    }

    private Optional<Signature.Item> item(ExecutableElement method) {
        return method.getParameters().stream()
                .findFirst()
                .flatMap(first -> Signature.Item.named(parameters.name(first.asType())));
    }

    /** What generated code calls, and a device runs. */
    static void requireCallable(ExecutableElement method, String what) {
        require(
                method.getModifiers().contains(Modifier.STATIC),
                method,
                what + " must be static, because a device has no this; pass the fields that it needs as parameters");
        require(
                !method.getModifiers().contains(Modifier.NATIVE),
                method,
                what + " is compiled from its body; remove native and write one");
        require(
                !Javac.isPrivate(method),
                method,
                what + " and its class may not be private, because its launcher is in another class;"
                        + " make it package-private");
        require(
                method.getThrownTypes().isEmpty(),
                method,
                what + "'s exception reaches the host as a KernelException; remove the throws clause, and throw"
                        + " an unchecked exception");
    }

    /** A type parameter that is no number's must be settled by what a template takes. */
    static void requireInferable(Substitution instance, Optional<TypeMirror> taken) {
        for (TypeParameterElement variable : instance.free()) {
            require(
                    taken.stream()
                            .flatMap(Javac::parts)
                            .anyMatch(part ->
                                    variable.equals(instance.javac().types.asElement(part))),
                    instance.method(),
                    "this is compiled for each type that " + variable + " can be; bound it by a kind of number, as in <"
                            + variable + " extends Real<" + variable
                            + ">>, or write one method for each type, and share"
                            + " a generic helper. An array of such numbers is a NumArray<" + variable + ">");
        }
    }

    /** A launcher must be able to tell the instances apart by what it is given. */
    static void requireDistinct(
            ExecutableElement method, List<Substitution> instances, Function<Substitution, Object> evidence) {
        require(
                instances.stream().map(evidence).distinct().count() == instances.size(),
                method,
                "a launch finds each type argument from an array, a view or a number among its arguments, but not from those in a StructArray or a sealed interface; add a parameter of that type");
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
        require(
                item(method).orElseThrow() != Signature.Item.TILE || (shape.isEmpty() && lanes == 0),
                method,
                "a tile kernel's groups have the size that its route needs; remove groupSize and subGroupSize");
        return new Signature.Options(
                List.copyOf(shape),
                lanes,
                Boolean.TRUE.equals(values.get("checked")),
                Boolean.TRUE.equals(values.get("fastMath")));
    }
}
