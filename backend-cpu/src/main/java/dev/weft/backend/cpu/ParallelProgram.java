package dev.weft.backend.cpu;

import dev.weft.backend.Dispatch;
import dev.weft.backend.cpu.host.HostProgram;

/** A kernel on the {@code cpu} device, and what its launches have shown of it. */
final class ParallelProgram extends HostProgram {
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
