package dev.weft.processor.target.ptx;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The {@code double}s that are too long for an instruction, which holds only the upper half of one. The assembler builds
 * each such immediate with two moves at every use. From constant memory it takes one load, which can leave a loop.
 */
final class ConstantPool {
    static final String SYMBOL = "doubles";

    private static final int BANK_BYTES = 64 * 1024;

    private final List<Expr.Constant> contents = new ArrayList<>();
    private final long capacity;

    /** It shares its bank with the kernel's tables. */
    ConstantPool(long bytesOfTables) {
        capacity = (BANK_BYTES - bytesOfTables) / Double.BYTES;
    }

    /** Empty if the operand is better left as it is, or there is no room for it. */
    Optional<String> addressOf(Expr operand) {
        if (!(operand instanceof Expr.Constant constant)
                || constant.type() != Type.DOUBLE
                || (int) constant.bits() == 0) {
            return Optional.empty();
        }
        if (contents.size() < capacity && !contents.contains(constant)) {
            contents.add(constant);
        }
        int index = contents.indexOf(constant);
        return index < 0 ? Optional.empty() : Optional.of("[" + SYMBOL + "+" + index * Double.BYTES + "]");
    }

    List<Expr.Constant> contents() {
        return contents;
    }
}
