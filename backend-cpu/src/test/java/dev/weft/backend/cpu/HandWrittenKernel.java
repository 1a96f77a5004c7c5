package dev.weft.backend.cpu;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.spi.CpuLaunch;
import dev.weft.spi.CpuProgram;
import dev.weft.spi.KernelCode;
import dev.weft.spi.KernelDescription;
import dev.weft.spi.Launch;
import dev.weft.spi.LaunchValues;
import java.util.function.Function;

/** Stands in for generated code, so that tests can see how it is called. It has one array and one check. */
final class HandWrittenKernel extends KernelCode {
    private final boolean inGroups;
    private final Function<CpuLaunch, CpuProgram> program;

    HandWrittenKernel(boolean inGroups, Function<CpuLaunch, CpuProgram> program) {
        super(1);
        this.inGroups = inGroups;
        this.program = program;
    }

    void launch(Device device, Range range, IntArray data) {
        Launch launch = Launch.begin(this, device.defaultQueue(), range);
        launch.array(data);
        launch.submit(null);
    }

    @Override
    protected void describe(KernelDescription kernel) {
        kernel.declaredAs("Hand.written", "Hand.java", 1);
        kernel.array("data", 0, KernelDescription.Use.READ, KernelDescription.Use.WRITE);
        kernel.fault(KernelDescription.Fault.INDEX, "data", "Hand.java", 2);
        if (inGroups) {
            kernel.uses(KernelDescription.Feature.GROUPS, "Hand.java", 1);
        }
    }

    @Override
    protected long localLength(int array, LaunchValues launch) {
        throw new IndexOutOfBoundsException(array);
    }

    @Override
    protected CpuProgram newCpuProgram(CpuLaunch launch) {
        return program.apply(launch);
    }
}
