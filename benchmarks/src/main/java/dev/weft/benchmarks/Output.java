package dev.weft.benchmarks;

import dev.weft.BFloat16Array;
import dev.weft.FloatArray;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.LongArray;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Supplier;

/** An array that a contender writes, wherever it lies. */
public record Output(Runnable clear, Supplier<MemorySegment> read) {
    static Output of(FloatArray array) {
        return new Output(() -> array.fill(0f), () -> MemorySegment.ofArray(array.toArray()));
    }

    /** Its elements are read as floats. */
    static Output of(HalfArray array) {
        return new Output(() -> array.fill(0f), () -> MemorySegment.ofArray(array.toArray()));
    }

    /** Its elements are read as floats. */
    static Output of(BFloat16Array array) {
        return new Output(() -> array.fill(0f), () -> MemorySegment.ofArray(array.toArray()));
    }

    static Output of(IntArray array) {
        return new Output(() -> array.fill(0), () -> MemorySegment.ofArray(array.toArray()));
    }

    static Output of(LongArray array) {
        return new Output(() -> array.fill(0), () -> MemorySegment.ofArray(array.toArray()));
    }

    static Output of(int[] array) {
        return new Output(() -> Arrays.fill(array, 0), () -> MemorySegment.ofArray(array));
    }

    static Output of(float[] array) {
        return new Output(() -> Arrays.fill(array, 0f), () -> MemorySegment.ofArray(array));
    }
}
