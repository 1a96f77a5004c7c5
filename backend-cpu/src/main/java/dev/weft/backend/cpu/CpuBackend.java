package dev.weft.backend.cpu;

import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.backend.Backend;
import dev.weft.backend.Dispatch;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.cpu.host.HostDevice;
import dev.weft.backend.cpu.host.HostProgram;
import java.util.List;

/** The {@code cpu} device, which runs generated Java on all cores. */
public final class CpuBackend implements Backend {
    static final int CORES = Runtime.getRuntime().availableProcessors();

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
            protected HostProgram newProgram(int subGroupSize) {
                return new ParallelProgram(subGroupSize);
            }
        };
    }

    /** A kernel on the {@code cpu} device, and what its launches have shown of it. */
    static final class ParallelProgram extends HostProgram {
        private volatile boolean waitsOnMemory;

        ParallelProgram(int subGroupSize) {
            super(subGroupSize);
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
