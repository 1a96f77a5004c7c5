package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.KernelException;
import dev.weft.internal.array.ApiAccess;
import java.util.Arrays;
import java.util.OptionalLong;
import org.junit.jupiter.api.function.Executable;

/** Expectations of a {@link KernelException}. */
final class Faults {
    private Faults() {}

    /** The line of this package at which the code throws when it runs as plain Java. */
    static int lineOnHost(Executable code) {
        return Arrays.stream(assertThrows(Throwable.class, code).getStackTrace())
                .filter(frame -> frame.getClassName().startsWith(Faults.class.getPackageName()))
                .findFirst()
                .orElseThrow()
                .getLineNumber();
    }

    /** The fault of the work submitted so far, which is thrown only once. */
    static KernelException next(Device device, String what) {
        KernelException fault = assertThrows(KernelException.class, device::synchronize, what);
        device.synchronize();
        return fault;
    }

    /** Lets a test read what a launch left in an array, once its fault has been thrown. */
    static <A extends DeviceArray> A remains(A spoilt) {
        ApiAccess.reuse(spoilt);
        return spoilt;
    }

    static void assertIndex(KernelException fault, long index, long length) {
        assertEquals(OptionalLong.of(index), fault.index(), fault::getMessage);
        assertEquals(OptionalLong.of(length), fault.length(), fault::getMessage);
    }
}
