package dev.weft.backend.cpu.host;

import dev.weft.backend.Dispatch;
import dev.weft.backend.Program;

/** A kernel that runs in this JVM. */
public abstract class HostProgram implements Program {
    private final int subGroupSize;

    protected HostProgram(int subGroupSize) {
        this.subGroupSize = subGroupSize;
    }

    /** Called on the user's thread. The queue later runs what it returns, which ends when the launch has. */
    protected abstract Runnable prepare(Dispatch dispatch);

    @Override
    public final int maxGroupSize() {
        return HostDevice.MAX_GROUP_SIZE;
    }

    @Override
    public final int subGroupSize(int groupSize) {
        return subGroupSize;
    }
}
