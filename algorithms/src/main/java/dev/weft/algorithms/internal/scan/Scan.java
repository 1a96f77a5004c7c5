package dev.weft.algorithms.internal.scan;

import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.NumArray;
import dev.weft.Promoted;
import dev.weft.algorithms.internal.element.Buffer;
import dev.weft.algorithms.internal.element.Cells;
import dev.weft.algorithms.internal.element.Monoid;

/** The kernels of prefix sums. */
public final class Scan {
    private Scan() {}

    public static <P extends Promoted<P>> Scanner<P> sums() {
        return new Scanner<P>(ScanKernels::onePass, ScanKernels::inSteps);
    }

    @Kernel(groupSize = Tile.RUNS, checked = false)
    static <P extends Promoted<P>> void onePass(
            GroupItem it, TilePass pass, LongArray words, NumArray<P> in, NumArray<P> out) {
        P like = in.zero();
        int run = Tile.runLength(like.bytes());
        Buffer<P> staged = new Cells<>(it.localArray(like, Tile.RUNS * run));
        pass.inOne(it, Monoid.sum(like), run, new Cells<>(in), new Cells<>(out), staged, new Mailboxes<>(words, like));
    }

    @Kernel(checked = false)
    static <P extends Promoted<P>> void inSteps(
            GroupItem it, TilePass pass, int step, NumArray<P> totals, NumArray<P> in, NumArray<P> out) {
        P like = in.zero();
        int run = Tile.runLength(like.bytes());
        Buffer<P> staged = new Cells<>(it.localArray(like, it.groupSize() * run));
        pass.inSteps(it, step, Monoid.sum(like), run, new Cells<>(in), new Cells<>(out), staged, new Cells<>(totals));
    }
}
