package dev.weft.processor.front;

import static dev.weft.processor.front.InvalidDeclaration.require;

import dev.weft.processor.model.Factory;
import dev.weft.processor.model.Signature;
import dev.weft.processor.model.Witness;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Reads and checks the declaration of a {@code @Specialize} method, and finds the templates that take its result. */
public final class FactoryReader {
    public static final String TEMPLATES = "dev.weft.Templates";

    private final Javac javac;
    private final TypeReader types;
    private final SignatureReader kernels;

    public FactoryReader(Javac javac) {
        this.javac = javac;
        types = new TypeReader(javac);
        kernels = new SignatureReader(javac);
    }

    public static List<ExecutableElement> factoriesOf(TypeElement type) {
        return SignatureReader.annotated(type, SignatureReader.SPECIALIZE);
    }

    /** One for each instance, if the method is generic. */
    public List<Factory> read(ExecutableElement method) {
        SignatureReader.requireCallable(method, "a @Specialize method");
        require(
                method.getReturnType().getKind() == TypeKind.DECLARED,
                method,
                "a @Specialize method returns the interface or record that some kernel takes; declare it so");
        require(
                !types.namesPrivateClass(method.getReturnType()),
                method,
                "generated code cannot name the private type in " + method.getReturnType()
                        + "; make it package-private");
        List<Substitution> instances = Substitution.instances(javac, method);
        SignatureReader.requireInferable(instances.getFirst(), Optional.empty());
        SignatureReader.requireDistinct(
                method, instances, instance -> Witness.all(read(instance).parameters()));
        return instances.stream().map(this::read).toList();
    }

    private Factory read(Substitution instance) {
        ParameterReader parameters = new ParameterReader(javac);
        return new Factory(
                types.methodRef(instance.method()),
                instance.numberTypes(),
                instance.method().getParameters().stream()
                        .map(each -> parameters.read(each, instance))
                        .toList());
    }

    /** Whether the templates that might take its result name only types that exist yet. */
    public boolean canSpecialize(ExecutableElement method) {
        return candidates(method).stream().allMatch(SignatureReader::isResolved);
    }

    /** For each instance of the method, the kernels to compile, by their templates' keys. */
    public Map<Factory, Map<String, Signature>> specialize(ExecutableElement method) {
        List<ExecutableElement> candidates = candidates(method);
        Map<Factory, Map<String, Signature>> all = new LinkedHashMap<>();
        for (Substitution instance : Substitution.instances(javac, method)) {
            Factory factory = read(instance);
            Map<String, Signature> specialized = new LinkedHashMap<>();
            candidates.forEach(template -> specialize(template, instance, factory, specialized));
            all.put(factory, specialized);
        }
        if (all.values().stream().allMatch(Map::isEmpty)) {
            throw new InvalidDeclaration(
                    method, "no template takes a " + method.getReturnType() + "; " + advice(method, candidates));
        }
        return all;
    }

    private String advice(ExecutableElement method, List<ExecutableElement> candidates) {
        String near = candidates.stream()
                .filter(template -> types.declared(takenBy(template)).equals(types.declared(method.getReturnType())))
                .map(template -> takenBy(template)
                        + template.getTypeParameters().stream()
                                .map(variable -> ", where " + variable + " extends " + variable.getBounds())
                                .collect(Collectors.joining()))
                .distinct()
                .collect(Collectors.joining("\n"));
        return near.isEmpty()
                ? "return exactly the type of the kernel's parameter, and if the kernel is in neither that type's package nor this one, name its class in @Templates"
                : "return one of these, wildcards too. A Num is F32, I64 or their like, not a box.\n" + near;
    }

    private TypeMirror takenBy(ExecutableElement template) {
        return kernels.openParameter(template).orElseThrow().asType();
    }

    private void specialize(
            ExecutableElement template, Substitution result, Factory factory, Map<String, Signature> specialized) {
        TypeMirror taken = takenBy(template);
        TypeMirror given = result.apply(result.method().getReturnType());
        if (!types.declared(taken).equals(types.declared(given))) {
            return;
        }
        List<Signature> declared = kernels.read(template);
        List<Substitution> instances = Substitution.instances(javac, template);
        for (int i = 0; i < instances.size(); i++) {
            String key = declared.get(i).key();
            instances
                    .get(i)
                    .unify(taken, given)
                    .filter(Substitution::keepsBounds)
                    .ifPresent(instance -> specialized.put(
                            key,
                            kernels.read(
                                    instance,
                                    name -> new Signature.Specialized(name, factory.method(), factory.parameters()),
                                    result.method())));
        }
    }

    /** Class files show annotations, so a library needs no index, which a partial rebuild would leave incomplete. */
    private List<ExecutableElement> candidates(ExecutableElement method) {
        TypeElement result = types.declared(method.getReturnType()).orElseThrow();
        Stream<TypeElement> neighbours = Stream.of(result, Javac.owner(method))
                .filter(type -> !types.classRef(type).isJdk())
                .map(javac.elements::getPackageOf)
                .distinct()
                .flatMap(home -> ElementFilter.typesIn(home.getEnclosedElements()).stream());
        return Stream.concat(neighbours, Stream.of(result, method).flatMap(FactoryReader::named))
                .flatMap(Javac::withMembers)
                .distinct()
                .flatMap(type -> SignatureReader.kernelsOf(type).stream())
                .filter(kernel -> kernels.openParameter(kernel).isPresent())
                .sorted(Comparator.comparing(kernel -> types.owner(kernel).binaryName()))
                .toList();
    }

    private static Stream<TypeElement> named(Element annotated) {
        return Javac.listedBy(annotated, TEMPLATES)
                .flatMap(each ->
                        each instanceof DeclaredType type ? Stream.of((TypeElement) type.asElement()) : Stream.empty());
    }
}
