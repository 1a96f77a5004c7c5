package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.Fp64;
import dev.weft.LaunchPlan;
import dev.weft.UnsupportedKernelException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every kernel of the library, on devices that emulate FP64 or have none. */
class Fp64Test {
    private static final List<String> OWNERS = List.of(
            "matmul.DoubleMatmul",
            "matmul.FloatMatmul",
            "move.Move",
            "random.Fill",
            "reduce.Histogram",
            "reduce.Reduce",
            "scan.Scan",
            "sort.Sort");

    /** The methods that plan each kernel, which have its class and its type in their names. */
    private static List<Method> planners(boolean ofDoubles) {
        List<Method> planners = OWNERS.stream()
                .map(owner -> Class.forName(
                        Algorithms.class.getModule(), "dev.weft.algorithms.internal." + owner + "Kernels"))
                .flatMap(launchers -> Stream.of(launchers.getDeclaredMethods()))
                .filter(method -> method.getReturnType() == LaunchPlan.class && method.getParameterCount() == 1)
                .filter(method -> method.toString().contains("Double") == ofDoubles)
                .toList();
        assertFalse(planners.isEmpty());
        return planners;
    }

    private static OptionalInt subGroupSize(Method planner, Device device) {
        return ((LaunchPlan) Reflection.invoke(planner, null, device)).subGroupSize();
    }

    private static Device open(Fp64 fp64) {
        return Device.open("cpu", DeviceOptions.defaults().withFp64(fp64));
    }

    /** Intel's compiler has spoilt emulated doubles in sub-groups of 32, and picks that size if left alone. */
    @Test
    void kernelsOfDoublesGetNarrowSubGroupsWhereItIsEmulated() {
        try (Device device = open(Fp64.EMULATED)) {
            for (Method planner : planners(true)) {
                assertEquals(OptionalInt.of(16), subGroupSize(planner, device), planner::toString);
            }
        }
    }

    @Test
    void theOthersAreTheSameWithoutIt() {
        try (Device with = open(Fp64.NATIVE);
                Device without = open(Fp64.NONE)) {
            for (Method planner : planners(false)) {
                assertEquals(subGroupSize(planner, with), subGroupSize(planner, without), planner::toString);
            }
        }
    }

    @Test
    void withoutItFloatsWorkAndDoublesAreRefusedBeforeAnythingIsWritten() {
        try (Device device = open(Fp64.NONE)) {
            FloatArray keys = FloatArray.of(device, new float[] {3, 1, 2});
            DoubleArray values = DoubleArray.allocate(device, 3);
            assertThrows(UnsupportedKernelException.class, () -> Algorithms.sum(values));
            assertThrows(UnsupportedKernelException.class, () -> Algorithms.sortByKey(keys, values));
            assertArrayEquals(new float[] {3, 1, 2}, keys.toArray());

            Algorithms.sort(keys);
            assertArrayEquals(new float[] {1, 2, 3}, keys.toArray());
            assertEquals(6, Algorithms.sum(keys));
        }
    }
}
