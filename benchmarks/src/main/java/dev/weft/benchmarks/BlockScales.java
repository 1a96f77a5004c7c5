package dev.weft.benchmarks;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.DeviceCode;
import dev.weft.FloatArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import java.util.List;

/** Gives each quantised weight the scale of its block, which is the block's first byte. */
final class BlockScales implements Problem {
    static final int WEIGHTS_PER_BLOCK = 32;

    @DeviceCode
    enum Format {
        Q4(17),
        Q8(33);

        final int blockBytes;

        Format(int blockBytes) {
            this.blockBytes = blockBytes;
        }
    }

    final Format format;
    final int n;
    final byte[] blocks;

    BlockScales(Format format, int n) {
        this.format = format;
        this.n = n;
        blocks = RandomData.bytes(17, Math.ceilDiv(n, WEIGHTS_PER_BLOCK) * format.blockBytes, -128, 128);
    }

    @Kernel
    static void spread(WorkItem it, int blockBytes, ByteArray blocks, FloatArray scales) {
        long i = it.index();
        scales.set(i, blocks.get(i / WEIGHTS_PER_BLOCK * blockBytes));
    }

    @Override
    public Work work() {
        return Work.moving(n);
    }

    @Override
    public Expected expected() {
        float[] scales = new float[n];
        for (int i = 0; i < n; i++) {
            scales[i] = blocks[i / WEIGHTS_PER_BLOCK * format.blockBytes];
        }
        return Expected.exactly(scales);
    }

    @Override
    public List<Contender> onWeft(Device device) {
        ByteArray in = ByteArray.of(device, blocks);
        FloatArray out = FloatArray.allocate(device, n);
        Range range = Range.of(n);
        Runnable launch = () -> BlockScalesKernels.spread(device, range, format.blockBytes, in, out);
        return List.of(Contender.weft("block scales", device, launch, Output.of(out)));
    }
}
