package dev.weft.processor.front;

import javax.lang.model.element.Element;

/** A declaration that cannot be a kernel or a {@code @Specialize} method. */
public final class InvalidDeclaration extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Element element;

    InvalidDeclaration(Element element, String message) {
        super(message, null, false, false);
        this.element = element;
    }

    static void require(boolean holds, Element culprit, String message) {
        if (!holds) {
            throw new InvalidDeclaration(culprit, message);
        }
    }

    public Element element() {
        return element;
    }
}
