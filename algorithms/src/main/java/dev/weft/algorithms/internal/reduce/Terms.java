package dev.weft.algorithms.internal.reduce;

import dev.weft.DeviceCode;
import dev.weft.algorithms.internal.element.Monoid;
import dev.weft.algorithms.internal.element.Source;

/** What a built-in reduction computes: the elements, what each contributes, and how those combine. */
@DeviceCode
record Terms<E, T>(Source<E> x, Term<E, T> term, Monoid<T> monoid) {
    interface Term<E, T> {
        /** The position is the element's in its slice. */
        T of(E element, long position);
    }

    T at(long index, long position) {
        return term.of(x.get(index), position);
    }
}
