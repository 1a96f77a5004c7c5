package dev.weft.processor.ir;

import java.util.Optional;
import java.util.stream.Stream;

/** An atomic access. */
public enum AtomicOp {
    ADD("atomicAdd"),
    MIN("atomicMin"),
    MAX("atomicMax"),
    AND("atomicAnd"),
    OR("atomicOr"),
    XOR("atomicXor"),
    EXCHANGE("atomicExchange"),
    /** Its operands are the expected value and the new one. */
    COMPARE_AND_EXCHANGE("atomicCompareAndExchange"),
    /** A read that is never cached. Only legalisation makes it. */
    LOAD("getOpaque"),
    LOAD_ACQUIRE("getAcquire"),
    STORE_RELEASE("setRelease");

    private final String method;

    AtomicOp(String method) {
        this.method = method;
    }

    public static Optional<AtomicOp> ofMethod(String name) {
        return Stream.of(values()).filter(op -> op.method.equals(name)).findFirst();
    }

    /** Its name on Weft's arrays. */
    public String method() {
        return method;
    }

    public boolean isRelaxed() {
        return this != LOAD_ACQUIRE && this != STORE_RELEASE;
    }

    public int arity() {
        return switch (this) {
            case LOAD, LOAD_ACQUIRE -> 0;
            case COMPARE_AND_EXCHANGE -> 2;
            default -> 1;
        };
    }
}
