package dev.weft.algorithms.internal.scan;

import dev.weft.CommandQueue;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Range;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.scratch.Scratch;

/**
 * Prefix sums of one type: in a single pass where groups may wait for each other, and otherwise in steps.
 */
public record Scanner<N extends Num<N>>(OnePass<N> onePass, InSteps<N> inSteps) {
    public interface OnePass<N extends Num<N>> {
        void launch(CommandQueue queue, Range range, TilePass pass, LongArray totals, NumArray<N> in, NumArray<N> out);
    }

    public interface InSteps<N extends Num<N>> {
        void launch(
                CommandQueue queue,
                Range range,
                TilePass pass,
                int step,
                NumArray<N> totals,
                NumArray<N> in,
                NumArray<N> out);
    }

    public void checkAndScan(Arguments call, NumArray<N> in, NumArray<N> out, boolean inclusive) {
        call.array("in", in).array("out", out, in.length()).sameOrApart("out", out, "in", in);
        scan(call.queue(), in, out, inclusive);
    }

    public void scan(CommandQueue queue, NumArray<N> in, NumArray<N> out, boolean inclusive) {
        DeviceProfile device = DeviceProfile.of(queue);
        long tiles =
                Math.ceilDiv(in.length(), Tile.RUNS * Tile.runLength(in.zero().bytes()));
        long entries = Lookback.entriesFor(tiles);
        TilePass pass = new TilePass(in.length(), tiles, in.offset() % 4 == 0 && out.offset() % 4 == 0, inclusive);
        if (device.waits()) {
            long words = Mailboxes.wordsFor(entries, in.zero());
            try (LongArray totals = LongArray.allocate(queue.device(), words)) {
                onePass.launch(queue, Range.ofGroups(tiles), pass, totals, in, out);
            }
            return;
        }
        try (Scratch scratch = new Scratch(queue)) {
            NumArray<N> totals = scratch.like(in, entries);
            // No tile needs the total of the last.
            for (int level = 0; Lookback.blocksIn(tiles - 1, level) > 0; level++) {
                Range blocks = device.range(Lookback.blocksIn(tiles - 1, level));
                inSteps.launch(queue, blocks, pass, level, totals, in, out);
            }
            inSteps.launch(queue, device.range(tiles), pass, TilePass.PREFIXES, totals, in, out);
        }
    }
}
