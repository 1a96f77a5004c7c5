package dev.weft.examples;

import dev.weft.Device;
import dev.weft.FloatMath;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.StructArray;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Driven pendulums that pull each other into line. They are chaotic, so one bit of difference would soon change them all. */
final class Pendulums {
    static final int COUNT = 96;
    private static final float TICK = 0.04f;

    private Pendulums() {}

    /** The sum of some pendulums' directions. */
    record Pull(float x, float y) {
        Pull plus(Pull other) {
            return new Pull(x + other.x, y + other.y);
        }
    }

    record Pendulum(float angle, float speed) {
        Pull direction() {
            return new Pull(FloatMath.cos(angle), FloatMath.sin(angle));
        }

        Pendulum next(Pull all, int step) {
            Pull own = direction();
            float coupling = (all.y * own.x - all.x * own.y) / COUNT;
            float drive = 1.2f * FloatMath.cos(0.67f * TICK * step);
            float friction = 4 * FloatMath.tanh(0.125f * speed);
            float faster = speed + TICK * (drive + 0.05f * coupling - own.y - friction);
            return new Pendulum(angle + TICK * faster, faster);
        }
    }

    @Kernel(groupSize = COUNT)
    static void swing(GroupItem it, int steps, StructArray<Pendulum> pendulums) {
        Pendulum own = pendulums.get(it.localIndex());
        for (int step = 0; step < steps; step++) {
            own = own.next(it.reduce(own.direction(), Pull::plus), step);
        }
        pendulums.set(it.localIndex(), own);
    }

    static Pendulum[] fannedOut() {
        return IntStream.range(0, COUNT)
                .mapToObj(i -> new Pendulum(i * 0.06f, 0))
                .toArray(Pendulum[]::new);
    }

    static Pendulum[] run(Device device, Pendulum[] start, int steps) {
        try (StructArray<Pendulum> pendulums = StructArray.of(device, start)) {
            PendulumsKernels.swing(device, Range.of(COUNT), steps, pendulums);
            return pendulums.toArray();
        }
    }

    static Pendulum[] inPlainJava(Pendulum[] start, int steps) {
        Pendulum[] pendulums = start.clone();
        for (int step = 0; step < steps; step++) {
            Pull all = total(pendulums, 0, COUNT);
            for (int i = 0; i < COUNT; i++) {
                pendulums[i] = pendulums[i].next(all, step);
            }
        }
        return pendulums;
    }

    /** In the tree that a group's reduction uses. */
    private static Pull total(Pendulum[] pendulums, int from, int count) {
        int first = Integer.highestOneBit(count - 1);
        return count == 1
                ? pendulums[from].direction()
                : total(pendulums, from, first).plus(total(pendulums, from + first, count - first));
    }

    static int checksum(Pendulum[] pendulums) {
        return Arrays.stream(pendulums)
                .flatMapToInt(each -> IntStream.of(Float.floatToIntBits(each.angle), Float.floatToIntBits(each.speed)))
                .reduce(0, (sum, bits) -> 31 * sum + bits);
    }
}
