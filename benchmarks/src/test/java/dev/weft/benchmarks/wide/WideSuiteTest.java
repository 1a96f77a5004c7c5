package dev.weft.benchmarks.wide;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.benchmarks.Options;
import dev.weft.benchmarks.Sizes;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The wide suite computes the right things on {@code cpu}, and keeps its split. Nothing here is timed. */
class WideSuiteTest {
    @Test
    void everyKernelGivesPlainJavasResults() {
        try (Device device = Device.open("cpu")) {
            assertAll(Stream.of(Member.values()).map(member -> () -> check(device, member, member.launchers())));
        }
    }

    @Test
    void aVariantIsTheSameSourceWithOneMoreOption() {
        assertEquals(
                "@Kernel(checked = false) a; @Kernel(checked = false, groupSize = 4) b;",
                Variant.rewrite("@Kernel a; @Kernel(groupSize = 4) b;", "checked = false"));
        try (Device device = Device.open("cpu");
                var unchecked = new Variant("checked = false", List.of(Member.SU3))) {
            check(device, Member.SU3, unchecked.launchers(Member.SU3));
        }
    }

    private static void check(Device device, Member member, Class<?> launchers) {
        Case problem = member.at(Sizes.TINY);
        try (var weft = new OnWeft(device, problem)) {
            problem.expected().check(weft.contender(member.kernel(), launchers, member.kernel()));
        }
    }

    /** Moving a kernel between the halves would spoil what the held-out half is for. */
    @Test
    void theSplitIsFixedAndBalanced() {
        List<Member> heldOut = Half.HELD_OUT.members();
        assertEquals(
                "bfs euler-flux hotspot nearest tree-search adi floyd-warshall gemm syr2k gridding lattice-boltzmann mri-q "
                        + "tiled-gemm deposit ideal-gas sparse-rows transport argmax half-gemv quantize rotary swiglu",
                heldOut.stream().map(Options::spell).collect(Collectors.joining(" ")));
        for (Member.Feature feature : Member.Feature.values()) {
            assertTrue(Math.abs(Half.lead(feature, Half.TUNING.members(), heldOut)) <= 1, feature.name());
        }
    }

    @Test
    void theHeldOutHalfRunsOnlyWhenAskedFor() {
        assertEquals(Half.TUNING.members(), WideOptions.parse(List.of()).members());
        assertThrows(IllegalArgumentException.class, () -> WideOptions.parse(List.of("bfs")));
        assertEquals(
                List.of(Member.BFS),
                WideOptions.parse(List.of("bfs", "--held-out")).members());
    }
}
