package dev.weft.benchmarks;

import dev.weft.Device;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** A kernel with a small edit. It does the same work as the original, which is its only peer. */
record Edit(Problem original, Supplier<Expected> answer, Function<Device, Contender> edited) implements Problem {
    /** An edit that leaves the results as they were. */
    Edit(Problem original, Function<Device, Contender> edited) {
        this(original, original::expected, edited);
    }

    @Override
    public Work work() {
        return original.work();
    }

    @Override
    public Expected expected() {
        return answer.get();
    }

    @Override
    public List<Contender> onWeft(Device device) {
        return List.of(edited.apply(device));
    }

    Result race(Device device, int rounds) {
        Contender after = edited.apply(device);
        Contender before = original.onWeft(device).getFirst();
        expected().check(after);
        original.expected().check(before);
        double[][] seconds = Race.time(List.of(after, before), rounds, Race.SECONDS_PER_BATCH);
        return Race.summarize(after.name(), "unedited", work(), seconds[0], seconds[1]);
    }
}
