package dev.weft.processor.model;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A class, with the members that kernels might use.
 *
 * @param file the qualified name of the first class in its source file, which stands for that file
 * @param shared whether it, or a class around it, has {@code @DeviceCode}
 * @param hasConstantBodies whether it is an enum whose constants may override its methods
 * @param fields the instance fields of a record or an enum, in order
 * @param defaults its interfaces that have default methods, the most specific first
 * @param constants its static fields. An enum constant is the call of its constructor
 * @param lineage null in device code from before format 3
 */
public record ClassModel(
        ClassRef name,
        String file,
        boolean shared,
        boolean hasConstantBodies,
        List<Field> fields,
        List<ClassRef> defaults,
        List<Constant> constants,
        List<Method> methods,
        @Nullable Lineage lineage) {

    /** Stands, among the names of members, for the class's fields, interfaces and overrides. */
    public static final String OUTLINE = "class";

    /** Stands, likewise, for its {@link Lineage} and the layouts of its fields. No member can have this name. */
    public static final String LINEAGE = "extends";

    public record Field(String name, TypeRef type) {}

    /**
     * A static field.
     *
     * @param isReadOnly whether it holds a table that no code can change
     * @param hostType its type, if a launch may pass what the JVM holds where the compiler cannot compute it
     */
    public record Constant(
            String name,
            Term value,
            boolean isReadOnly,
            List<Assumption> assumptions,
            @Nullable TypeRef hostType) {}

    /**
     * A method with a body, or a constructor.
     *
     * @param overrides the keys of the methods that it overrides
     * @param primitives the parameters' types, if it is static and they and its result are all primitive
     */
    public record Method(
            Position position,
            MethodRef name,
            boolean isStatic,
            List<String> overrides,
            List<Local> parameters,
            @Nullable List<Primitive> primitives,
            Term body,
            List<Assumption> assumptions) {}

    public boolean is(Lineage.Kind kind) {
        return lineage != null && lineage.kind() == kind;
    }

    /** The method that a call with this key runs, if this class declares it. */
    public Optional<Method> method(String key) {
        return methods.stream()
                .filter(method ->
                        method.name().key().equals(key) || method.overrides().contains(key))
                .findFirst();
    }

    public Optional<Constant> constant(String name) {
        return constants.stream()
                .filter(constant -> constant.name().equals(name))
                .findFirst();
    }
}
