package dev.weft.algorithms.internal.element;

import dev.weft.DeviceCode;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Four values of any type. */
@DeviceCode
public record Quad<T>(T x, T y, T z, T w) {
    public static <T> Quad<T> of(IntFunction<T> value) {
        return new Quad<>(value.apply(0), value.apply(1), value.apply(2), value.apply(3));
    }

    public <U> Quad<U> map(Function<T, U> function) {
        return new Quad<>(function.apply(x), function.apply(y), function.apply(z), function.apply(w));
    }

    public T get(int index) {
        return index == 0 ? x : index == 1 ? y : index == 2 ? z : w;
    }
}
