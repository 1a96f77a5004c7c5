package dev.weft.test.reference;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.KernelException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;

/** A test of what only the {@code reference} device does. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class OnReference {
    @AutoClose
    final Device device = Device.open("reference");

    final Marks marks = new Marks(getClass());

    IntArray zeros(long length) {
        return IntArray.allocate(device, length);
    }

    KernelException assertFault(String... parts) {
        KernelException fault = assertThrows(KernelException.class, device::synchronize);
        for (String part : parts) {
            assertTrue(fault.getMessage().contains(part), () -> "No \"" + part + "\" in: " + fault.getMessage());
        }
        return fault;
    }

    KernelException assertRace(String element, String laterMark, long laterItem, String earlierMark, long earlierItem) {
        return assertFault(
                marks.at(laterMark) + ", in work item " + laterItem + ": data race on " + element + ":",
                marks.at(earlierMark) + " by work item " + earlierItem);
    }
}
