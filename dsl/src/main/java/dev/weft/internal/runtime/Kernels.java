package dev.weft.internal.runtime;

import dev.weft.backend.Program;
import dev.weft.internal.plan.LoadedKernel;
import dev.weft.internal.plan.Planner;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The kernels that a device has met. Each is built once for each rank, however many threads ask at once. */
final class Kernels {
    private final DeviceState device;
    private final Map<LoadedKernel, Planner> planners = new ConcurrentHashMap<>();
    private final Queue<Program> programs = new ConcurrentLinkedQueue<>();

    Kernels(DeviceState device) {
        this.device = device;
    }

    Planner planner(LoadedKernel kernel) {
        Planner planner = planners.get(kernel);
        return planner != null
                ? planner
                : planners.computeIfAbsent(kernel, _ -> new Planner(kernel, device.facts, new Builds(kernel)));
    }

    void close() {
        programs.forEach(Program::close);
        programs.clear();
        planners.clear();
    }

    private final class Builds implements Planner.Programs {
        private final LoadedKernel kernel;
        private final AtomicReferenceArray<@Nullable Program> byRank = new AtomicReferenceArray<>(3);

        Builds(LoadedKernel kernel) {
            this.kernel = kernel;
        }

        @Override
        public Program get(int rank, OptionalInt subGroupSize) {
            Program program = byRank.get(rank - 1);
            return program != null ? program : build(rank, subGroupSize);
        }

        private synchronized Program build(int rank, OptionalInt subGroupSize) {
            Program program = byRank.get(rank - 1);
            if (program == null) {
                device.enter();
                try {
                    program = Background.offCarrier(() -> device.driver.build(kernel, rank, subGroupSize));
                    programs.add(program);
                } finally {
                    device.leave();
                }
                byRank.set(rank - 1, program);
            }
            return program;
        }
    }
}
