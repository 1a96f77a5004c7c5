package dev.weft.backend.opencl;

import dev.weft.Device;
import dev.weft.IntView2;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.spi.CpuLaunch;
import dev.weft.spi.CpuProgram;
import dev.weft.spi.KernelCode;
import dev.weft.spi.KernelDescription;
import dev.weft.spi.KernelDescription.Fault;
import dev.weft.spi.KernelDescription.Feature;
import dev.weft.spi.KernelDescription.Use;
import dev.weft.spi.Launch;
import dev.weft.spi.LaunchValues;

/** The kernel in {@code abi.cl}, which writes down what it was given. */
final class Probe extends KernelCode {
    private final boolean usesSubGroups;

    Probe(boolean usesSubGroups) {
        super(1);
        this.usesSubGroups = usesSubGroups;
    }

    void launch(Device device, Range range, int small, long large, LongArray out, IntView2 view) {
        Launch launch = Launch.begin(this, device.defaultQueue(), range);
        launch.scalar(small);
        launch.scalar(large);
        launch.array(out);
        launch.view(view);
        launch.submit(null);
    }

    @Override
    protected void describe(KernelDescription kernel) {
        kernel.declaredAs("Probe.probe", "Probe.java", 1);
        kernel.code("opencl-c", "abi.cl", "probe");
        if (usesSubGroups) {
            kernel.uses(Feature.SUB_GROUPS, "Probe.java", 2);
        }
        kernel.scalar("small", 4);
        kernel.scalar("large", 8);
        kernel.array("out", 0, Use.WRITE);
        kernel.array("view", 2, Use.READ);
        kernel.localArray("scratch", 4, true, "Probe.java", 3);
        kernel.fault(Fault.INDEX, "out", "Probe.java", 4);
        kernel.print("%.2f!", "F");
    }

    @Override
    protected long localLength(int array, LaunchValues launch) {
        return 0;
    }

    @Override
    protected CpuProgram newCpuProgram(CpuLaunch launch) {
        throw new UnsupportedOperationException("Only for OpenCL");
    }
}
