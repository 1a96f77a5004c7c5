package dev.weft.backend.common.abi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.backend.common.DriverBuffer;
import dev.weft.backend.common.system.NativeWords;
import dev.weft.internal.driver.Downcall;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class KernelArgumentsTest {
    private final List<Integer> set = new ArrayList<>();
    private final KernelArguments arguments = new KernelArguments(3, (index, _, _) -> set.add(index));

    private record Handle(long handle) implements DriverBuffer {
        @Override
        public MemorySegment hostMemory() {
            return null;
        }

        @Override
        public void close() {}
    }

    private List<Integer> setFor(DriverBuffer buffer, long scalar) {
        set.clear();
        arguments.restart();
        arguments.add(buffer);
        arguments.addLocal(16);
        arguments.add(scalar);
        return set;
    }

    @Test
    void onlyWhatMayHaveChangedIsSetAgain() {
        Handle buffer = new Handle(7);
        assertEquals(List.of(0, 1, 2), setFor(buffer, 0));
        assertEquals(List.of(1), setFor(buffer, 0));
        assertEquals(List.of(1, 2), setFor(buffer, 1L << 32));
        assertEquals(List.of(0, 1), setFor(new Handle(7), 1L << 32));
    }

    @Test
    void eachValueStaysAtItsAddress() {
        List<Long> addresses = new ArrayList<>();
        KernelArguments pointing = new KernelArguments(2, (_, _, address) -> addresses.add(address));
        try {
            pointing.add(5);
            pointing.add(new Handle(7));
            assertEquals(5, Downcall.Memory.ALL.get(JAVA_LONG, addresses.get(0)));
            assertEquals(7, Downcall.Memory.ALL.get(JAVA_LONG, addresses.get(1)));
        } finally {
            Reference.reachabilityFence(pointing);
        }
    }

    @Test
    void aStructIsSetAgainUntilTheDriverHasTakenItsChange() {
        NativeWords struct = new NativeWords(2);
        KernelArguments refusing = new KernelArguments(1, (_, _, _) -> {
            throw new IllegalStateException();
        });
        arguments.add(struct, 16);
        struct.set(1, 0);
        arguments.restart();
        arguments.add(struct, 16);
        assertEquals(List.of(0), set);

        struct.set(1, 5);
        assertThrows(IllegalStateException.class, () -> refusing.add(struct, 16));
        arguments.restart();
        arguments.add(struct, 16);
        assertEquals(List.of(0, 0), set);
    }
}
