package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CU_STREAM_NON_BLOCKING;

import dev.weft.backend.Buffer;
import dev.weft.backend.common.DriverBuffer;
import dev.weft.backend.common.report.ReportChannel;
import dev.weft.backend.common.system.NativeWords;

/** A stream that does not wait for the legacy default one. Not thread-safe. */
final class CudaStream implements Commands, ReportChannel {
    final long handle;

    private final Context context;

    /** A {@link Struct#CUlaunchConfig}. */
    private final NativeWords config = new NativeWords(Struct.CUlaunchConfig.bytes / Long.BYTES);

    CudaStream(Context context) {
        this.context = context;
        handle = context.create(Cu.cuStreamCreate, CU_STREAM_NON_BLOCKING);
        config.set(4, handle);
    }

    @Override
    public void launch(
            CudaFunction function,
            int gridX,
            int gridY,
            int gridZ,
            int blockX,
            int blockY,
            int blockZ,
            int sharedBytes) {
        config.set(0, pair(gridX, gridY));
        config.set(1, pair(gridZ, blockX));
        config.set(2, pair(blockY, blockZ));
        config.set(3, sharedBytes);
        context.submit(Cu.cuLaunchKernelEx, config.address(), function.handle(), function.arguments(), 0);
    }

    private static long pair(int first, int second) {
        return first | ((long) second << Integer.SIZE);
    }

    @Override
    public void copy(long source, long target, long bytes) {
        context.submit(Cu.cuMemcpyAsync, target, source, bytes, handle);
    }

    @Override
    public void memset(long target, long count, int pattern, int patternBytes) {
        Cu function = switch (patternBytes) {
            case 1 -> Cu.cuMemsetD8Async;
            case 2 -> Cu.cuMemsetD16Async;
            default -> Cu.cuMemsetD32Async;
        };
        context.submit(function, target, pattern, count, handle);
    }

    @Override
    public DriverBuffer allocate(int bytes) {
        return CudaBuffer.onDevice(context, bytes);
    }

    @Override
    public Buffer allocateMirror(int bytes) {
        return CudaBuffer.pinned(context, bytes);
    }

    @Override
    public void zero(DriverBuffer target, long offset, long bytes) {
        memset(target.address() + offset, bytes, 0, 1);
    }

    /** Gives no event, since the marker that follows has one. */
    @Override
    public long read(DriverBuffer source, Buffer mirror, long offset, long bytes, boolean withEvent) {
        copy(source.address() + offset, CudaBuffer.addressOf(mirror, offset), bytes);
        return 0;
    }

    void close() {
        context.release(Cu.cuStreamDestroy_v2, handle);
    }
}
