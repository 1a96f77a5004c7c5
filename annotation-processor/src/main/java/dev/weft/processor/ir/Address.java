package dev.weft.processor.ir;

import dev.weft.processor.model.Primitive;

/**
 * An {@code element} of a memory, so many {@link #step}s from its start. The index is an {@code int} or a {@code long}, and in
 * bounds. It is negative only in a view that has an axis that runs backwards.
 */
public record Address(Memory memory, Primitive element, Expr index) {
    public Type type() {
        return Type.of(element);
    }

    /** Whether an array of one primitive is accessed as another. */
    public boolean isReinterpreted() {
        return !memory.holdsRecords() && element != memory.unit();
    }

    /**
     * The bytes that the index counts: the element's, unless it is made of several of the memory's own. Such an element is
     * aligned in its buffer, where the memory's start need not be.
     */
    public int step() {
        return memory.holdsRecords() ? element.bytes() : Math.min(element.bytes(), memory.elementBytes());
    }

    /** How many steps the element takes. */
    public int width() {
        return element.bytes() / step();
    }

    public Address at(Expr otherIndex) {
        return new Address(memory, element, otherIndex);
    }

    public Address plus(int elements) {
        return at(index.plus((long) elements * width()));
    }
}
