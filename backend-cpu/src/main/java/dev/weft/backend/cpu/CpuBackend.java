package dev.weft.backend.cpu;

import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import dev.weft.backend.Backend;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.Dispatch;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.cpu.host.HostDevice;
import dev.weft.backend.cpu.host.HostProgram;
import dev.weft.backend.cpu.lanes.Tiering;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code cpu} device, which runs generated Java on all cores. */
public final class CpuBackend implements Backend {
    static final int CORES = Runtime.getRuntime().availableProcessors();

    /** The JVM has it only if it was started with {@code --add-modules}. */
    private static final @Nullable Module VECTORS =
            ModuleLayer.boot().findModule("jdk.incubator.vector").orElse(null);

    @Override
    public String name() {
        return "cpu";
    }

    @Override
    public List<DeviceInfo> devices(DeviceOptions options) {
        return List.of(HostDevice.facts(name(), "Generated Java on all cores", CORES));
    }

    @Override
    public DriverDevice open(DeviceInfo device, DeviceOptions options) {
        return new HostDevice() {
            @Override
            protected HostProgram newProgram(CompiledKernel kernel, int subGroupSize) {
                return new ParallelProgram(subGroupSize, tiering(kernel, options.policies()));
            }
        };
    }

    private static @Nullable Tiering tiering(CompiledKernel kernel, Set<DevicePolicy> policies) {
        boolean isEager = policies.contains(DevicePolicy.EAGER_SHORTCUTS);
        boolean isWanted = isEager || !policies.contains(DevicePolicy.NO_SHORTCUTS);
        return VECTORS != null && isWanted && kernel.targets().contains(Tiering.TARGET)
                ? new Tiering(kernel, VECTORS, isEager)
                : null;
    }

    /** A kernel on the {@code cpu} device, and what its launches have shown of it. */
    static final class ParallelProgram extends HostProgram {
        /** Null if it cannot run in lanes. */
        final @Nullable Tiering tiering;

        private volatile boolean waitsOnMemory;

        ParallelProgram(int subGroupSize, @Nullable Tiering tiering) {
            super(subGroupSize);
            this.tiering = tiering;
        }

        @Override
        protected Runnable prepare(Dispatch dispatch) {
            return new ParallelLaunch(this, dispatch);
        }

        boolean waitsOnMemory() {
            return waitsOnMemory;
        }

        void noteWaiting() {
            waitsOnMemory = true;
        }
    }
}
