package dev.weft.benchmarks.wide;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The split of the suite: an optimiser is tuned on one half, and judged on the other. */
enum Half {
    TUNING,
    HELD_OUT;

    /**
     * Members pair off in order of family and name, and each half gets one of each pair. The first goes to the tuning half,
     * unless the other way round leaves a smaller sum of squared differences between the halves' counts of each feature.
     */
    List<Member> members() {
        List<Member> all = Stream.of(Member.values())
                .sorted(Comparator.comparing((Member member) -> member.family).thenComparing(Member::name))
                .toList();
        List<Member> tuning = new ArrayList<>();
        List<Member> heldOut = new ArrayList<>();
        for (int i = 0; i < all.size(); i += 2) {
            List<Member> first = all.subList(i, i + 1);
            List<Member> second = all.subList(i + 1, i + 2);
            long worsening = Stream.of(Member.Feature.values())
                    .mapToLong(feature -> lead(feature, tuning, heldOut) * lead(feature, first, second))
                    .sum();
            tuning.addAll(worsening > 0 ? second : first);
            heldOut.addAll(worsening > 0 ? first : second);
        }
        return this == TUNING ? tuning : heldOut;
    }

    /** How many more of these than of those have the feature. */
    static long lead(Member.Feature feature, List<Member> these, List<Member> those) {
        Predicate<Member> has = member -> member.features.contains(feature);
        return these.stream().filter(has).count() - those.stream().filter(has).count();
    }
}
