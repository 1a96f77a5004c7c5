package dev.weft.internal.library;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each method of the library against its namesake in the JDK. */
class JdkMethodsTest {
    private static final int RANDOM_CALLS = 5_000;

    private static final List<Class<?>> MIRRORED = List.of(
            Math.class, Integer.class, Long.class, Float.class, Double.class, Byte.class, Short.class, Boolean.class);

    private static final Set<String> INTRINSIC = Set.of(("abs min max sqrt fma floor ceil rint multiplyHigh"
                    + " sin cos tan asin acos atan atan2 sinh cosh tanh exp expm1 log log10 log1p pow cbrt hypot"
                    + " bitCount numberOfLeadingZeros floatToRawIntBits intBitsToFloat doubleToRawLongBits longBitsToDouble")
            .split(" "));

    static Stream<Method> libraryMethods() {
        return Stream.concat(MIRRORED.stream(), Stream.of(Character.class))
                .flatMap(jdk -> primitiveFunctions(mirrorOf(jdk)));
    }

    @ParameterizedTest
    @MethodSource("libraryMethods")
    void agreesWithTheJdk(Method ours) throws ReflectiveOperationException {
        Class<?>[] types = ours.getParameterTypes();
        String jdkName = "java.lang." + ours.getDeclaringClass().getSimpleName().replace("Methods", "");
        Method jdk = Class.forName(jdkName).getMethod(ours.getName(), types);
        assertEquals(jdk.getReturnType(), ours.getReturnType());

        SplittableRandom random = new SplittableRandom(1);
        Object[] arguments = new Object[types.length];
        // Every pair of edges for the last two parameters; only clamp has a third.
        for (Object last : Samples.edges(types[types.length - 1])) {
            for (Object previous : Samples.edges(types[Math.max(0, types.length - 2)])) {
                arguments[0] = Samples.random(types[0], random);
                arguments[Math.max(0, types.length - 2)] = previous;
                arguments[types.length - 1] = last;
                compare(jdk, ours, arguments);
            }
        }
        for (int call = 0; call < RANDOM_CALLS; call++) {
            Arrays.setAll(arguments, i -> Samples.random(types[i], random));
            compare(jdk, ours, arguments);
        }
    }

    @Test
    void leavesNothingOut() {
        List<Method> missing = MIRRORED.stream()
                .flatMap(JdkMethodsTest::primitiveFunctions)
                .filter(jdk -> !INTRINSIC.contains(jdk.getName()))
                .filter(jdk -> primitiveFunctions(mirrorOf(jdk.getDeclaringClass()))
                        .noneMatch(ours -> ours.getName().equals(jdk.getName())
                                && Arrays.equals(ours.getParameterTypes(), jdk.getParameterTypes())))
                .toList();
        assertEquals(List.of(), missing);
    }

    @Test
    void everyHalfAndEveryTieBetweenHalvesConvertsAsInTheJdk() {
        for (int bits = 0; bits <= 0xFFFF; bits++) {
            float value = Float.float16ToFloat((short) bits);
            assertEquals(value, FloatMethods.float16ToFloat((short) bits));
            float tie = (value + Float.float16ToFloat((short) (bits + 1))) / 2;
            for (float near : new float[] {value, Math.nextDown(tie), tie, Math.nextUp(tie)}) {
                assertEquals(
                        Float.float16ToFloat(Float.floatToFloat16(near)),
                        Float.float16ToFloat(FloatMethods.floatToFloat16(near)));
            }
        }
    }

    private static void compare(Method jdk, Method ours, Object[] arguments) throws IllegalAccessException {
        assertEquals(outcome(jdk, arguments), outcome(ours, arguments), () -> Arrays.toString(arguments));
    }

    /** Boxes are equal when their bits are, except that all NaNs are alike. */
    private static Object outcome(Method method, Object[] arguments) throws IllegalAccessException {
        try {
            Object result = method.invoke(null, arguments);
            return method.getName().equals("floatToFloat16") ? (Object) Float.float16ToFloat((Short) result) : result;
        } catch (InvocationTargetException thrown) {
            return "throws";
        }
    }

    private static Stream<Method> primitiveFunctions(Class<?> type) {
        return Stream.of(type.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()) && Modifier.isStatic(method.getModifiers()))
                .filter(method -> method.getReturnType().isPrimitive() && method.getParameterCount() > 0)
                .filter(method -> Stream.of(method.getParameterTypes()).allMatch(Class::isPrimitive));
    }

    private static Class<?> mirrorOf(Class<?> jdk) {
        try {
            return Class.forName(MathMethods.class.getPackageName() + "." + jdk.getSimpleName() + "Methods");
        } catch (ClassNotFoundException missing) {
            throw new AssertionError(missing);
        }
    }
}
