package dev.weft.processor.pass;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.processor.ir.IrReader;
import dev.weft.processor.ir.KernelIr;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PassManagerTest {
    private static final KernelIr KERNEL = IrReader.read("kernel (n: int, x: int[])\nnext = n + 1\nx[0] = next");
    private static final Pass BREAKS = Pass.optional("breaks", Pass.ofBody(body -> body.subList(1, 2)));
    private static final Pass KEEPS = Pass.required("keeps", kernel -> kernel);

    private static PassManager manager(Set<String> disabled, Set<String> dumped) {
        return new PassManager(new PassManager.Options(true, disabled, dumped));
    }

    @Test
    void verifyingNamesThePassThatBrokeTheIr() {
        String message = assertThrows(
                        IllegalStateException.class,
                        () -> manager(Set.of(), Set.of()).run("stage", PassTable.of(KEEPS, BREAKS, KEEPS), KERNEL))
                .getMessage();
        assertTrue(
                message.startsWith("the pass breaks (stage) failed: a statement from K.java:1 reads a value before"),
                message);
    }

    @Test
    void aDisabledPassIsLeftOutAndAChosenOneIsDumped() {
        PassManager manager = manager(Set.of("breaks"), Set.of("keeps"));
        assertSame(KERNEL, manager.run("stage", PassTable.of(BREAKS, KEEPS), KERNEL));
        assertEquals("=== stage: after keeps\nnext = n + 1\nx[0] = next\n\n", manager.dump());
    }

    @Test
    void aTableInTheWrongOrderIsRefusedWithTheReason() {
        Pass later = KEEPS.after("breaks", "it has to");
        assertEquals(2, PassTable.of(BREAKS, later).passes().size());
        assertEquals(
                "keeps must come after breaks: it has to",
                assertThrows(IllegalStateException.class, () -> PassTable.of(later, BREAKS))
                        .getMessage());
    }
}
