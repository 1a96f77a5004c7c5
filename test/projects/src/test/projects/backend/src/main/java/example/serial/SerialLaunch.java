package example.serial;

import dev.weft.backend.Dispatch;
import dev.weft.backend.JavaArguments;
import dev.weft.spi.CpuLaunch;
import dev.weft.spi.CpuProgram;
import dev.weft.spi.KernelDescription.Feature;
import java.util.concurrent.CancellationException;

record SerialLaunch(Dispatch dispatch, JavaArguments arguments) implements CpuLaunch {
    SerialLaunch(Dispatch dispatch) {
        this(dispatch, new JavaArguments(dispatch));
    }

    void run() {
        CpuProgram code = dispatch.kernel().newCpuProgram(this);
        try (arguments) {
            for (int z = 0; z < units(2); z++) {
                for (int y = 0; y < units(1); y++) {
                    for (long x = 0; x < units(0); x += 1 << 16) {
                        code.run(x, y, z, (int) Math.min(1 << 16, units(0) - x));
                    }
                }
            }
        } catch (CancellationException _) {
            // The fault has been reported.
        }
    }

    private long units(int axis) {
        return dispatch.kernel().facts().uses(Feature.GROUPS) ? dispatch.groupCount(axis) : dispatch.size(axis);
    }

    @Override
    public Object storage(int index) {
        return arguments.storage(index);
    }

    @Override
    public RuntimeException fault(int site, long item, long value, long limit) {
        dispatch.report().fault(site, item, value, limit);
        return new CancellationException();
    }

    @Override
    public void print(int site, long item, long... arguments) {
        dispatch.report().print(site, item, arguments);
    }

    /** No other thread can have faulted. */
    @Override
    public void poll() {}

    @Override
    public int subGroupSize() {
        return dispatch.subGroupSize();
    }

    @Override
    public int groupSize(int axis) {
        return dispatch.groupSize(axis);
    }

    @Override
    public long size(int axis) {
        return dispatch.size(axis);
    }

    @Override
    public long word(int index) {
        return arguments.word(index);
    }
}
