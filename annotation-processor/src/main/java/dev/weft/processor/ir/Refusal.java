package dev.weft.processor.ir;

/** A kernel breaks a rule of the language. The message states the rule and the way out. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Origin origin;

    public Refusal(Origin origin, String message) {
        super(message, null, false, false);
        this.origin = origin;
    }

    public Origin origin() {
        return origin;
    }
}
