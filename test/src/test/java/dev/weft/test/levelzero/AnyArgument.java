package dev.weft.test.levelzero;

import dev.weft.Device;
import dev.weft.F32;
import dev.weft.Float4;
import dev.weft.FloatArray;
import dev.weft.Range;
import dev.weft.SealedArray;
import dev.weft.Specialized;
import dev.weft.StructArray;
import dev.weft.internal.array.RecordLayout;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/** Makes up arguments for any launcher, for a device that runs nothing. */
record AnyArgument(Device device) {
    Object[] forParametersOf(Executable callee) throws ReflectiveOperationException {
        return forParametersOf(callee, Map.of());
    }

    private Object[] forParametersOf(Executable callee, Map<String, Type> variables)
            throws ReflectiveOperationException {
        callee.setAccessible(true);
        Type[] types = callee.getGenericParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int index = 0; index < types.length; index++) {
            arguments[index] =
                    types[index] instanceof ParameterizedType generic && generic.getRawType() == Specialized.class
                            ? specialized(callee.getDeclaringClass(), generic)
                            : of(types[index], variables);
        }
        return arguments;
    }

    /** From the first factory beside the launcher that gives the class. */
    private Object specialized(Class<?> launchers, ParameterizedType wanted) throws ReflectiveOperationException {
        Method factory = Arrays.stream(launchers.getDeclaredMethods())
                .filter(method -> method.getReturnType() == Specialized.class)
                .filter(method -> classOfResult(method.getGenericReturnType()).equals(classOfResult(wanted)))
                .min(Comparator.comparing(Method::getName))
                .orElseThrow();
        return factory.invoke(null, forParametersOf(factory));
    }

    private static Type classOfResult(Type specialized) {
        Type result = ((ParameterizedType) specialized).getActualTypeArguments()[0];
        return result instanceof ParameterizedType generic ? generic.getRawType() : result;
    }

    /** Type variables go by name, so a sealed interface's serve its records too. A kernel's own are {@code F32}. */
    private Object of(Type type, Map<String, Type> variables) throws ReflectiveOperationException {
        if (type instanceof TypeVariable<?> variable) {
            return of(variables.getOrDefault(variable.getName(), F32.class), Map.of());
        }
        if (type instanceof GenericArrayType) {
            return ofClass(FloatArray[].class, Map.of());
        }
        if (!(type instanceof ParameterizedType generic)) {
            return ofClass((Class<?>) type, Map.of());
        }
        Class<?> raw = (Class<?>) generic.getRawType();
        Type[] given = generic.getActualTypeArguments();
        if (raw == StructArray.class) {
            // A StructType can name only a type that is written in the source.
            Method allocate = raw.getDeclaredMethod("allocate", Device.class, RecordLayout.class, long.class);
            allocate.setAccessible(true);
            Type element = given[0] instanceof TypeVariable<?> ? Float4.class : given[0];
            return allocate.invoke(null, device, RecordLayout.of(element), 1L);
        } else if (raw == SealedArray.class) {
            return SealedArray.allocate(device, (Class<?>) given[0], 1);
        } else if (raw.getSimpleName().matches("(Num|FloatLike)(Array|(Offset)?View.)")) {
            return ofClass(Class.forName(raw.getName().replaceFirst("Num|FloatLike", "Float")), Map.of());
        }
        Map<String, Type> own = new HashMap<>();
        for (int index = 0; index < given.length; index++) {
            own.put(
                    raw.getTypeParameters()[index].getName(),
                    variables.getOrDefault(given[index].getTypeName(), given[index]));
        }
        return ofClass(raw, own);
    }

    private Object ofClass(Class<?> type, Map<String, Type> variables) throws ReflectiveOperationException {
        String name = type.getName();
        Class<?> unboxed = MethodType.methodType(type).unwrap().returnType();
        if (type == Device.class) {
            return device;
        } else if (type == Range.class) {
            return Range.of(1);
        } else if (unboxed.isPrimitive()) {
            return Array.get(Array.newInstance(unboxed, 1), 0);
        } else if (type.isArray()) {
            // Those of the suite with a @Length have two.
            Object[] elements = (Object[]) Array.newInstance(type.componentType(), 2);
            Arrays.fill(elements, ofClass(type.componentType(), variables));
            return elements;
        } else if (type.isEnum()) {
            return type.getEnumConstants()[0];
        } else if (type.isRecord()) {
            Constructor<?> canonical = type.getDeclaredConstructor(Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
            return canonical.newInstance(forParametersOf(canonical, variables));
        } else if (type.isSealed() && !type.getPackageName().equals(Device.class.getPackageName())) {
            return ofClass(type.getPermittedSubclasses()[0], variables);
        } else if (name.endsWith("Array")) {
            return type.getMethod("allocate", Device.class, long.class).invoke(null, device, 1L);
        }
        int rank = Character.digit(name.charAt(name.length() - 1), 10);
        Object array = ofClass(Class.forName(name.replace("View" + rank, "Array")), Map.of());
        return array.getClass()
                .getMethod("view", Collections.nCopies(rank, long.class).toArray(Class<?>[]::new))
                .invoke(array, Collections.nCopies(rank, 1L).toArray());
    }
}
