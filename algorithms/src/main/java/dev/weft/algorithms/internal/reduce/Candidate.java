package dev.weft.algorithms.internal.reduce;

import dev.weft.DeviceCode;
import dev.weft.LongArray;
import dev.weft.algorithms.internal.element.Monoid;

/** An element in the running for {@code argMin} or {@code argMax}. The least key wins, and then the first position. */
@DeviceCode
record Candidate(long key, long position) {
    private static final Candidate NONE = new Candidate(Long.MAX_VALUE, Long.MAX_VALUE);

    /** The longs that a partial result takes. */
    static final int WORDS = 2;

    /** A NaN wins either way, as it does in {@code Math.min} and {@code Math.max}. */
    static Candidate of(long orderKey, boolean isNaN, boolean greatest, long position) {
        return new Candidate(isNaN ? Long.MIN_VALUE : greatest ? ~orderKey : orderKey, position);
    }

    static Monoid<Candidate> best() {
        return new Monoid<>(NONE, Candidate::better, false, length -> new Candidate[length]);
    }

    static Candidate load(LongArray partials, long index) {
        return new Candidate(partials.get(WORDS * index), partials.get(WORDS * index + 1));
    }

    private Candidate better(Candidate other) {
        return key < other.key || (key == other.key && position < other.position) ? this : other;
    }

    /** Only the position is a result; a later pass needs the key as well. */
    void store(ReductionPass pass, LongArray out, long index) {
        if (pass.parts() == 1) {
            out.set(index, position);
        } else {
            out.set(WORDS * index, key);
            out.set(WORDS * index + 1, position);
        }
    }
}
