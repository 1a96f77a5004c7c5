package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The values of a group or a sub-group, in order, for working out on the host what its operations must give. */
record Team(List<Integer> values) {
    static Team of(int[] all, int from, int to) {
        return new Team(Arrays.stream(all, from, to).boxed().toList());
    }

    int size() {
        return values.size();
    }

    /** The sum of the first {@code count} values. */
    int sum(int count) {
        return values.stream().limit(count).reduce(0, Integer::sum);
    }

    int max(int count) {
        return values.stream().limit(count).reduce(Integer.MIN_VALUE, Math::max);
    }

    long composed(int count) {
        return values.stream()
                .limit(count)
                .map(Affine::of)
                .reduce(Affine.identity(), Affine::then)
                .packed();
    }

    /** What a shuffle gives: the caller's own value if the lane is absent. */
    int valueOf(int lane, int caller) {
        return values.get(lane >= 0 && lane < size() ? lane : caller);
    }

    long ballot(IntPredicate condition) {
        return IntStream.range(0, size())
                .mapToLong(lane -> bits(condition.test(values.get(lane))) << lane)
                .sum();
    }
}
