package dev.weft.processor.target;

import dev.weft.processor.ir.Instruction;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import java.util.List;

/**
 * One instruction of PTX. In its text, {@code $0} and on are its targets and then its operands, and {@code @0} is the start of
 * its memory.
 *
 * @param capability the GPUs that it is for: 80 for all from that one, or 90 for Hopper alone
 */
public record InlinePtx(String text, int capability, List<Memory> memories) implements Instruction {
    public static final int AMPERE = 80;
    public static final int HOPPER = 90;

    /** A setting: the back end makes it 1 where it launches the groups in clusters of two. */
    public static final String PAIRED = "/*WEFT_PAIRED*/0";

    /** The most that the statements need, or 0. */
    public static int capabilityOf(List<Stmt> body) {
        return Stmts.walk(body, Stmt.Intrinsic.class)
                .mapToInt(each -> each.instruction() instanceof InlinePtx inline ? inline.capability : HOPPER)
                .max()
                .orElse(0);
    }

    @Override
    public String toString() {
        return text;
    }
}
