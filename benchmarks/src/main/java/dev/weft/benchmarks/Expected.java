package dev.weft.benchmarks;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * What one launch must leave in each of its outputs.
 *
 * @param tolerance the error allowed in floating point, as a fraction of the output's largest; 0 demands the same bits
 * @param looseTolerance the same for loose arithmetic, where that needs more than its {@link Element} allows
 * @param outliers the fraction of an output that loose arithmetic may get wrong, where a rounding decides a branch
 */
public record Expected(List<Values> outputs, double tolerance, double looseTolerance, double outliers) {
    public record Values(Element element, MemorySegment array) {
        static Values count(long count) {
            return new Values(Element.LONG, MemorySegment.ofArray(new long[] {count}));
        }

        private LongStream indices() {
            return LongStream.range(0, array.byteSize() / element.bytes).parallel();
        }

        private double at(long index) {
            return element.at(array, index);
        }
    }

    static Expected exactly(Values... outputs) {
        return new Expected(List.of(outputs), 0, 0, 0);
    }

    static Expected exactly(int[]... outputs) {
        return new Expected(
                Arrays.stream(outputs)
                        .map(output -> new Values(Element.INT, MemorySegment.ofArray(output)))
                        .toList(),
                0,
                0,
                0);
    }

    static Expected exactly(float[]... outputs) {
        return within(0, outputs);
    }

    static Expected within(double tolerance, float[]... outputs) {
        return new Expected(
                Arrays.stream(outputs)
                        .map(output -> new Values(Element.FLOAT, MemorySegment.ofArray(output)))
                        .toList(),
                tolerance,
                0,
                0);
    }

    Expected orLoosely(double allowed) {
        return new Expected(outputs, tolerance, allowed, outliers);
    }

    /** Clears the contender's outputs, launches it once, and throws at the first wrong element. */
    public void check(Contender contender) {
        contender.outputs().forEach(output -> output.clear().run());
        contender.secondsPerLaunch(1);
        for (int i = 0; i < outputs.size(); i++) {
            Values expected = outputs.get(i);
            Element element = expected.element;
            MemorySegment actual = contender.outputs().get(i).read().get();
            long wrong = firstWrong(expected, new Values(element, actual), contender.loose());
            if (wrong >= 0) {
                throw new IllegalStateException(contender.name() + ": element " + wrong + " of output " + i + " is "
                        + element.show(actual, wrong) + ", but should be " + element.show(expected.array, wrong));
            }
        }
    }

    private long firstWrong(Values expected, Values actual, boolean loose) {
        Element element = expected.element;
        double fraction = element.isInteger()
                ? 0
                : Math.max(tolerance, loose ? Math.max(looseTolerance, element.looseTolerance) : 0);
        long spared = loose ? (long) (outliers * expected.indices().count()) : 0;
        long firstDifferent = Math.floorDiv(expected.array.mismatch(actual.array), element.bytes);
        if (firstDifferent < 0 || (fraction == 0 && spared == 0)) {
            return firstDifferent;
        }
        double allowed = fraction
                * expected.indices()
                        .mapToDouble(i -> Math.abs(expected.at(i)))
                        .max()
                        .orElseThrow();
        long[] wrong = expected.indices()
                .filter(i -> !(Math.abs(expected.at(i) - actual.at(i)) <= allowed))
                .limit(spared + 1)
                .toArray();
        return wrong.length > spared ? wrong[0] : -1;
    }
}
