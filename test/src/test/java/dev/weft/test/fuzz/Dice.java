package dev.weft.test.fuzz;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** Every random decision about one kernel, so that its seed brings it back. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    long bits() {
        return random.nextLong();
    }

    /** Both ends are included. */
    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    <T> T pick(List<? extends T> options) {
        return options.get(random.nextInt(options.size()));
    }

    String pick(String... options) {
        return pick(List.of(options));
    }

    <T> List<T> repeat(int least, int most, Supplier<T> maker) {
        List<T> made = new ArrayList<>();
        for (int left = between(least, most); left > 0; left--) {
            made.add(maker.get());
        }
        return made;
    }

    Choice choice() {
        return new Choice();
    }

    /** Weighted alternatives, of which only the chosen one is built. */
    final class Choice {
        private final List<Supplier<Code>> tickets = new ArrayList<>();

        Choice add(int weight, Supplier<Code> alternative) {
            tickets.addAll(Collections.nCopies(weight, alternative));
            return this;
        }

        Choice addIf(boolean possible, int weight, Supplier<Code> alternative) {
            return add(possible ? weight : 0, alternative);
        }

        Code make() {
            return pick(tickets).get();
        }
    }
}
