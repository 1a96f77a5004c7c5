package dev.weft.processor.lower;

/**
 * Says that an expression gives no value, because control never gets past it: it always faults, or never ends. Lowering
 * goes on at the end of the statement or the branch around it.
 */
final class DeadEnd extends RuntimeException {
    private static final long serialVersionUID = 1;

    DeadEnd() {
        super(null, null, false, false);
    }
}
