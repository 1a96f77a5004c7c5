package dev.weft.benchmarks;

import dev.weft.DeviceInfo;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hand-written OpenCL C, for the kernels whose items cooperate. */
final class OpenClPeer implements Peer {
    private final DeviceInfo device;
    private final Optional<Dump> dump;
    private @Nullable RawOpenCl open;

    OpenClPeer(DeviceInfo device, Optional<Dump> dump) {
        this.device = device;
        this.dump = dump;
    }

    @Override
    public List<Contender> enter(Problem problem) {
        RawOpenCl cl = new RawOpenCl(device);
        open = cl;
        return switch (problem) {
            case Transpose p -> {
                RawOpenCl.Buffer out = cl.allocate(p.matrix.length);
                RawKernel kernel =
                        cl.kernel(Resources.text("transpose.cl"), "transpose", p.n, cl.upload(p.matrix), out);
                int tiles = p.n / Transpose.TILE;
                yield contender(cl, kernel.over(tiles, tiles, Transpose.TILE, Transpose.ROWS_AT_ONCE), out);
            }
            case GroupSum p -> {
                RawOpenCl.Buffer total = cl.allocate(1);
                RawKernel kernel =
                        cl.kernel(Resources.text("sum.cl"), "sum", p.values.length / 4, cl.upload(p.values), total);
                yield contender(cl, kernel.over(GroupSum.groups(device), 1, GroupSum.GROUP, 1), total);
            }
            case Matmul p -> {
                RawOpenCl.Buffer c = cl.allocate(p.a.length);
                RawKernel kernel =
                        cl.kernel(Resources.text("matmul.cl"), "matmul", p.n, cl.upload(p.a), cl.upload(p.b), c);
                yield contender(cl, kernel.over(p.n / Matmul.TILE, p.n / Matmul.TILE, Matmul.GROUP, 1), c);
            }
            default -> List.of();
        };
    }

    private static List<Contender> contender(RawOpenCl cl, Runnable launch, RawOpenCl.Buffer buffer) {
        var output = new Output(() -> cl.clear(buffer), () -> MemorySegment.ofArray(cl.read(buffer)));
        return List.of(Contender.of("OpenCL C", launch, cl::finish, output));
    }

    @Override
    public void release() {
        RawOpenCl cl = open;
        open = null;
        if (cl != null) {
            dump.ifPresent(folder -> folder.saveHandWritten(cl));
            cl.close();
        }
    }
}
