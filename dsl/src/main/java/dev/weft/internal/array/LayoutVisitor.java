package dev.weft.internal.array;

import java.util.List;

/** Builds a description of a layout, in the terms of C. */
public interface LayoutVisitor<T> {
    T number(Class<?> primitive);

    T struct(List<T> members);

    T array(T element, int length);
}
