package dev.weft.processor.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.processor.ir.IrReader;
import dev.weft.processor.ir.Printer;
import dev.weft.processor.ir.Stmt;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LoopShapesTest {
    @Test
    void longCodeIsSplitIntoMethodsInOrder() {
        List<Stmt> body = IrReader.read("kernel (x: int[])\nx[0] = 0\nx[1] = 1\nx[2] = 2\nx[3] = 3\nx[4] = 4\n"
                        + "x[5] = 5\n".repeat(5))
                .body();
        assertEquals("""
                section once
                  x[0] = 0
                  x[1] = 1
                  x[2] = 2
                  x[3] = 3
                  x[4] = 4
                  x[5] = 5
                  x[5] = 5
                  x[5] = 5
                section once
                  x[5] = 5
                  x[5] = 5
                """, Printer.print(new SplitLongMethods(32).apply(body)));
    }

    @Test
    void onlyAStencilHasItsStoreStaged() {
        assertTrue(dense("y[@group_index] = x[@group_index + 1L] * 2.0f")
                .orElseThrow()
                .staged()
                .isPresent());
        assertFalse(dense("y[@group_index] = x[@group_index] * 2.0f")
                .orElseThrow()
                .staged()
                .isPresent());
        assertFalse(dense("atomic add y[0] (x[@group_index])").isPresent());
    }

    private static Optional<DenseLoop> dense(String statement) {
        return DenseLoop.of(IrReader.read("kernel (x: float[], y: float[])\n" + statement), CpuCosts.HOTSPOT);
    }
}
