package dev.weft.algorithms.internal.element;

import dev.weft.DeviceCode;
import java.util.function.BiFunction;

/** Elements that generic device code reads, from an array or computed. */
@DeviceCode
public interface Source<T> {
    T get(long index);

    /** Four elements, of which the first must be a multiple of four from the start of its allocation. */
    default Quad<T> getQuad(long index) {
        return new Quad<>(get(index), get(index + 1), get(index + 2), get(index + 3));
    }

    /** Two sources, combined element by element. */
    record Zip<E, T>(Source<E> left, Source<E> right, BiFunction<E, E, T> combine) implements Source<T> {
        @Override
        public T get(long index) {
            return combine.apply(left.get(index), right.get(index));
        }

        @Override
        public Quad<T> getQuad(long index) {
            Quad<E> a = left.getQuad(index);
            Quad<E> b = right.getQuad(index);
            return new Quad<>(
                    combine.apply(a.x(), b.x()),
                    combine.apply(a.y(), b.y()),
                    combine.apply(a.z(), b.z()),
                    combine.apply(a.w(), b.w()));
        }
    }
}
