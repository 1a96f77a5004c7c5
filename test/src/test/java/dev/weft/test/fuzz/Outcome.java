package dev.weft.test.fuzz;

import dev.weft.DeviceArray;
import dev.weft.LongArray;
import dev.weft.test.fuzz.Type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What came of running a random kernel on the inputs that belong to its seed. */
sealed interface Outcome {
    int LENGTH = Buffer.ROWS * Buffer.ROW_LENGTH;

    /** Every element of every array. Boxes are equal when their bits are, except that all NaNs are alike. */
    record Finished(List<Object> elements) implements Outcome {
        @Override
        public String toString() {
            return "no fault";
        }
    }

    record Faulted(int line, long item, long index, long length) implements Outcome {}

    /** Anything that no random kernel should cause, a race among them. */
    record Broke(String message) implements Outcome {}

    /** What came of each of several launches. */
    record Steps(List<?> steps) implements Outcome {}

    /** For a family that {@linkplain Family#hasOneLaunch has one launch}. */
    static Outcome of(RandomKernel kernel, Launcher launcher) {
        Values values = new Values(new Dice(~kernel.seed()));
        List<DeviceArray> arrays = new ArrayList<>(List.of(LongArray.allocate(launcher.device(), LENGTH)));
        Buffer.ALL.forEach(buffer -> arrays.add(buffer.upload(launcher.device(), values)));
        List<Object> arguments = new ArrayList<>(arrays);
        Primitive.ALL.forEach(type -> arguments.add(values.boxed(type)));
        try {
            return launcher.launch(kernel.size(), arguments)
                    .map(Outcome.class::cast)
                    .orElseGet(() -> new Finished(arrays.stream()
                            .flatMap(array -> Buffer.download(array).stream())
                            .toList()));
        } finally {
            arrays.forEach(DeviceArray::close);
        }
    }

    default Optional<String> differenceFrom(Outcome expected) {
        if (this instanceof Finished(List<Object> actual) && expected instanceof Finished(List<Object> wanted)) {
            return IntStream.range(0, wanted.size())
                    .filter(at -> !wanted.get(at).equals(actual.get(at)))
                    .mapToObj(at -> (at < LENGTH ? "out" : Buffer.ALL.get(at / LENGTH - 1)) + "[" + at % LENGTH
                            + "] is " + actual.get(at) + ", not " + wanted.get(at))
                    .findFirst();
        }
        if (this instanceof Steps(List<?> actual) && expected instanceof Steps(List<?> wanted)) {
            return IntStream.range(0, Math.min(actual.size(), wanted.size()))
                    .filter(at -> !wanted.get(at).equals(actual.get(at)))
                    .mapToObj(at -> "step " + at + " gave\n" + actual.get(at) + "\nnot\n" + wanted.get(at))
                    .findFirst()
                    .or(() -> actual.size() == wanted.size() ? Optional.empty() : Optional.of("steps are missing"));
        }
        return equals(expected) ? Optional.empty() : Optional.of(this + ", not " + expected);
    }
}
