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
import dev.weft.UnsupportedKernelException;
import dev.weft.spi.KernelCode;
import dev.weft.spi.Launch;
import java.lang.reflect.Field;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every kernel of the library, on devices that emulate FP64 or have none. */
class Fp64Test {
    private static final List<String> OWNERS = List.of(
            "fft.Fourier",
            "matmul.Matmul",
            "matmul.Matvec",
            "move.Move",
            "random.Fill",
            "reduce.Histogram",
            "reduce.Reduce",
            "scan.Compact",
            "scan.Scan",
            "sort.Keys",
            "sort.Sort",
            "table.Indexing",
            "table.Runs",
            "table.TopK");

    /** The code of each instance of each kernel, whose class has its types in its name. */
    private static List<KernelCode> kernels(boolean ofDoubles) {
        List<KernelCode> kernels = OWNERS.stream()
                .map(owner -> Class.forName(
                        Algorithms.class.getModule(), "dev.weft.algorithms.internal." + owner + "_KernelCode"))
                .flatMap(owner -> Stream.of(owner.getDeclaredClasses()))
                .filter(type -> type.getName().contains("F64") == ofDoubles)
                .map(Fp64Test::code)
                .toList();
        assertFalse(kernels.isEmpty());
        return kernels;
    }

    private static KernelCode code(Class<?> type) {
        try {
            Field field = type.getDeclaredField("CODE");
            field.setAccessible(true);
            return (KernelCode) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(type.getName(), e);
        }
    }

    private static OptionalInt subGroupSize(KernelCode kernel, Device device) {
        return Launch.plan(kernel, device).subGroupSize();
    }

    private static Device open(Fp64 fp64) {
        return Device.open("cpu", DeviceOptions.defaults().withFp64(fp64));
    }

    /** Intel's compiler has spoilt emulated doubles in sub-groups of 32, and picks that size if left alone. */
    @Test
    void kernelsOfDoublesGetNarrowSubGroupsWhereItIsEmulated() {
        try (Device device = open(Fp64.EMULATED)) {
            for (KernelCode kernel : kernels(true)) {
                assertEquals(OptionalInt.of(16), subGroupSize(kernel, device), kernel::toString);
            }
        }
    }

    @Test
    void theOthersAreTheSameWithoutIt() {
        try (Device with = open(Fp64.NATIVE);
                Device without = open(Fp64.NONE)) {
            for (KernelCode kernel : kernels(false)) {
                assertEquals(subGroupSize(kernel, with), subGroupSize(kernel, without), kernel::toString);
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
