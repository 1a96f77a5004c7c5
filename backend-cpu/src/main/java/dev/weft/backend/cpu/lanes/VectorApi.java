package dev.weft.backend.cpu.lanes;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * All that Weft knows of the incubating Vector API, which nothing is compiled against. Each member is looked up as its use
 * is written, so an API that has changed is noticed before any item has run.
 */
final class VectorApi {
    private static final int SHORTEST_BITS = 64;

    static final String VECTOR = "Vector";
    static final String MASK = "VectorMask";
    static final String SPECIES = "VectorSpecies";

    private final Module module;
    private final Map<List<Object>, Method> methods = new ConcurrentHashMap<>();

    VectorApi(Module module) {
        this.module = module;
        VectorApi.class.getModule().addReads(module);
    }

    /** Whether there are vectors of so many of these elements, straight from their array. */
    static boolean holds(Op.Access access, int lanes) {
        TypeKind element = access.element();
        return element != TypeKind.BOOLEAN && element != TypeKind.CHAR && Kinds.bits(element) * lanes >= SHORTEST_BITS;
    }

    static String vectorOf(TypeKind element) {
        return Kinds.capitalised(element) + VECTOR;
    }

    /** Of this machine's widest vectors. */
    int bits() {
        try {
            Object shape = method("VectorShape", "preferredShape", List.of()).invoke(null);
            return (Integer) method("VectorShape", "vectorBitSize", List.of()).invoke(shape);
        } catch (ReflectiveOperationException e) {
            throw lacks("preferred shape", e);
        }
    }

    /** A parameter is a class, or the name of one of the API's. */
    void call(CodeBuilder code, String owner, String name, Object... parameters) {
        Method method = method(owner, name, List.of(parameters));
        MethodTypeDesc descriptor = MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                .describeConstable()
                .orElseThrow();
        boolean isInterface = type(owner).isInterface();
        Opcode opcode = Modifier.isStatic(method.getModifiers())
                ? Opcode.INVOKESTATIC
                : isInterface ? Opcode.INVOKEINTERFACE : Opcode.INVOKEVIRTUAL;
        code.invoke(opcode, describe(owner), name, descriptor, isInterface);
    }

    void species(CodeBuilder code, TypeKind element, int lanes) {
        constant(code, vectorOf(element), "SPECIES_" + Kinds.bits(element) * lanes);
    }

    void operator(CodeBuilder code, String name) {
        constant(code, "VectorOperators", name);
    }

    private void constant(CodeBuilder code, String owner, String name) {
        try {
            Field field = type(owner).getField(name);
            code.getstatic(describe(owner), name, ScalarCode.describe(field.getType()));
        } catch (NoSuchFieldException e) {
            throw lacks(owner + "." + name, e);
        }
    }

    ClassDesc describe(String name) {
        return ScalarCode.describe(type(name));
    }

    private Method method(String owner, String name, List<Object> parameters) {
        return methods.computeIfAbsent(List.of(owner, name, parameters), _ -> {
            Class<?>[] types = parameters.stream()
                    .map(parameter -> parameter instanceof Class<?> known ? known : type((String) parameter))
                    .toArray(Class<?>[]::new);
            try {
                return type(owner).getMethod(name, types);
            } catch (NoSuchMethodException e) {
                throw lacks(owner + "." + name, e);
            }
        });
    }

    private Class<?> type(String name) {
        Class<?> type = Class.forName(module, module.getName() + "." + name);
        if (type == null) {
            throw lacks(name, null);
        }
        return type;
    }

    private static UnsupportedOperationException lacks(String member, @Nullable Exception cause) {
        return new UnsupportedOperationException("this JDK's Vector API has no " + member, cause);
    }
}
