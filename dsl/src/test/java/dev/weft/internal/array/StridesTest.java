package dev.weft.internal.array;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.spi.KernelDescription.Fault;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class StridesTest {
    private static final Strides BOX = Strides.rowMajor(60, 3, 4, 5);

    private static FailedCheck.Report failure(Executable call) {
        return ((FailedCheck) assertThrows(RuntimeException.class, call)).report();
    }

    @Test
    void slicesAndPermutationsCompose() {
        Strides view = BOX.slice(2, 1, 5, 3).permuted(2, 0, 1).slice(2, 1, 3, 1);
        assertEquals("[2, 3, 2]", view.toString());
        for (int i = 0; i < 2; i++) {
            for (int j = 0; j < 3; j++) {
                for (int k = 0; k < 2; k++) {
                    assertEquals(20 * j + 5 * (1 + k) + 1 + 3 * i, view.locate(i, j, k));
                }
            }
        }
        assertEquals(view.locate(1, 2, 1) - view.locate(0, 0, 0) + 1, view.span());
    }

    @Test
    void emptyAndHugeStepsStayInBounds() {
        assertEquals(0, BOX.slice(1, 4, 4, 1).span());
        assertEquals(20, BOX.slice(0, 1, 3, Long.MAX_VALUE).span());
        assertEquals(0, Strides.rowMajor(0, Long.MAX_VALUE, 0, Long.MAX_VALUE).size());
    }

    @Test
    void anIndexIsCheckedAgainstItsOwnAxis() {
        FailedCheck.Report check = failure(() -> BOX.locate(0, 4, 0));
        assertEquals(List.of(Fault.INDEX, 4L, 4L), List.of(check.kind(), check.value(), check.limit()));
    }

    @Test
    void badShapesAreArgumentFaults() {
        List<Executable> calls = List.of(
                () -> Strides.rowMajor(60, 7, 9),
                () -> Strides.rowMajor(60, -6, -10),
                () -> Strides.rowMajor(60, 0, 60),
                () -> Strides.rowMajor(0, 1L << 32, 1L << 32),
                () -> BOX.slice(0, 2, 1, 1),
                () -> BOX.slice(0, 0, 4, 1),
                () -> BOX.slice(0, 0, 3, 0),
                () -> BOX.slice(3, 0, 0, 1),
                () -> BOX.permuted(0, 1, 1));
        calls.forEach(call -> assertEquals(Fault.ARGUMENT, failure(call).kind()));
    }
}
