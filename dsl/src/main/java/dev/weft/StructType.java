package dev.weft;

import dev.weft.internal.array.RecordLayout;
import java.lang.reflect.ParameterizedType;

/**
 * A generic record with its type arguments, which a {@code Class} cannot name: {@code new StructType<Pair<Float,
 * Long>>() {}}.
 * A {@link StructArray} needs them for its layout.
 *
 * @param <R> the record
 */
public abstract class StructType<R extends Record> {
    final RecordLayout layout;

    /**
     * Takes {@code R} from the declaration of the subclass.
     *
     * @throws IllegalArgumentException unless a {@code StructArray} can hold it
     */
    protected StructType() {
        if (!(getClass().getGenericSuperclass() instanceof ParameterizedType declared)
                || !declared.getRawType().equals(StructType.class)) {
            throw new IllegalArgumentException(
                    "Extend StructType directly, and name the record: new StructType<Pair<Float, Long>>() {}");
        }
        layout = RecordLayout.of(declared.getActualTypeArguments()[0]);
    }
}
