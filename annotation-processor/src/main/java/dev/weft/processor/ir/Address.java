package dev.weft.processor.ir;

import dev.weft.processor.model.Primitive;

/** The {@code index}th {@code element} of a memory. The index is an {@code int} or a {@code long}, and in bounds. */
public record Address(Memory memory, Primitive element, Expr index) {
    public Type type() {
        return Type.of(element);
    }

    public Address at(Expr otherIndex) {
        return new Address(memory, element, otherIndex);
    }

    public Address plus(int elements) {
        return at(index.plus(elements));
    }
}
