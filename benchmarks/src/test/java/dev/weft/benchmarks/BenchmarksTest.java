package dev.weft.benchmarks;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.weft.Device;
import dev.weft.test.DeviceTest;
import java.util.EnumSet;
import java.util.Optional;

/** The benchmarks compute the right things. Nothing here is timed. */
class BenchmarksTest {
    @DeviceTest
    void everyKernelGivesPlainJavasResults(Device device) {
        assumeFalse(device.info().id().equals("reference"), "it is too slow for these sizes");
        boolean openCl = device.info().id().startsWith("opencl:");
        try (Peer peer = openCl ? new OpenClPeer(device.info(), Optional.empty()) : new JavaPeer()) {
            for (Benchmark benchmark : EnumSet.complementOf(EnumSet.copyOf(Benchmark.ofTiles()))) {
                for (Problem problem : benchmark.problems(Sizes.TINY)) {
                    Expected expected = problem.expected();
                    problem.onWeft(device).forEach(expected::check);
                    problem.baselines(device).forEach(expected::check);
                    if (problem instanceof Edit edit) {
                        edit.original().onWeft(device).forEach(edit.original().expected()::check);
                    }
                    peer.enter(problem).forEach(expected::check);
                    peer.release();
                }
            }
        }
    }
}
