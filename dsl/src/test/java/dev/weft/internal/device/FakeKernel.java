package dev.weft.internal.device;

import dev.weft.spi.CpuLaunch;
import dev.weft.spi.CpuProgram;
import dev.weft.spi.KernelCode;
import dev.weft.spi.KernelDescription;
import dev.weft.spi.LaunchValues;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/** A kernel named {@code Foo.bar} that is nothing but a description. */
public final class FakeKernel extends KernelCode {
    private final Consumer<KernelDescription> description;
    private final ToLongFunction<LaunchValues> localLength;

    public FakeKernel(Consumer<KernelDescription> description) {
        this(1, description, _ -> 0);
    }

    public FakeKernel(int format, Consumer<KernelDescription> description, ToLongFunction<LaunchValues> localLength) {
        super(format);
        this.description = description;
        this.localLength = localLength;
    }

    @Override
    protected void describe(KernelDescription kernel) {
        kernel.declaredAs("Foo.bar", "Foo.java", 10);
        description.accept(kernel);
    }

    @Override
    protected long localLength(int array, LaunchValues launch) {
        return localLength.applyAsLong(launch);
    }

    @Override
    protected CpuProgram newCpuProgram(CpuLaunch launch) {
        throw new UnsupportedOperationException("Only for the fake driver");
    }
}
