package dev.weft.internal.array;

import dev.weft.ArrayView;
import dev.weft.DeviceArray;
import dev.weft.Fp64;
import dev.weft.Num;
import dev.weft.NumView4;
import dev.weft.Range;
import dev.weft.backend.Carrier;
import java.util.function.Consumer;

/**
 * Copies to and from the elements of a view. Where it has gaps a kernel does that, since reading the span and writing it back
 * would undo what other work had meanwhile written there.
 */
public record ViewCopy(Region array, Strides strides) {
    private static final int RANK = 4;

    /** Some devices have no wider range. */
    private static final int MOST_ITEMS = 1 << 30;

    /** Lends the reader the elements as a dense array. */
    public <A extends DeviceArray> void read(Class<A> type, long length, Consumer<A> reader) {
        requireSize(length);
        lend(type, reader, true);
    }

    /** Lends the writer a dense array, all of which it must write. */
    public <A extends DeviceArray> void write(Class<A> type, long length, Consumer<A> writer) {
        requireSize(length);
        lend(type, writer, false);
    }

    private <A extends DeviceArray> void lend(Class<A> type, Consumer<A> user, boolean reads) {
        Region dense = isDense() ? span() : array.allocateLike(strides.size());
        try {
            ViewCopy spare = new ViewCopy(dense, strides.dense());
            if (reads && !isDense()) {
                spare.launch(this);
            }
            user.accept(type.cast(ApiAccess.get().primitiveArray(type, dense)));
            if (!reads && !isDense()) {
                launch(spare);
            }
        } finally {
            // A graph that is being recorded keeps a slice, and would refuse to replay if that were closed.
            if (!isDense()) {
                dense.close();
            }
        }
    }

    /** A whole array, with these extents. */
    public ViewCopy alike(Region other) {
        requireSize(other.length());
        return new ViewCopy(other, strides.dense());
    }

    /** The source has the same type, and may be on another device or overlap this. */
    public void copyFrom(Class<? extends DeviceArray> type, ViewCopy source) {
        if (!strides.hasExtentsOf(source.strides)) {
            throw new IllegalArgumentException("Cannot copy from a view with extents " + source.strides
                    + " to one with extents " + strides + ": they must be equal.");
        }
        boolean isDirect = !(isDense() && source.isDense())
                && strides.size() > 0
                && array.device().equals(source.array.device())
                && !span().overlaps(source.span());
        if (isDirect) {
            launch(source);
        } else {
            long size = strides.size();
            source.read(type, size, from -> write(type, size, to -> regionOf(to).copyFrom(regionOf(from))));
        }
    }

    private static Region regionOf(DeviceArray array) {
        return ApiAccess.get().region(array);
    }

    private void requireSize(long length) {
        array.requireOpen();
        if (length != strides.size()) {
            throw new IllegalArgumentException("Cannot copy between a view with extents " + strides + " and length "
                    + length + ": that must be its size, " + strides.size() + ".");
        }
    }

    private boolean isDense() {
        return strides.size() == 0 || strides.isDense();
    }

    private Region span() {
        long first = strides.size() == 0 ? 0 : strides.lowest();
        return array.slice(first, first + strides.span());
    }

    private void launch(ViewCopy source) {
        launch((NumView4<?>) source.stored(), (NumView4<?>) stored());
        array.noteUse("the target of a copy");
        source.array.noteUse("the source of a copy");
    }

    @SuppressWarnings("unchecked") // The views have one type, which the launcher also tests.
    private <N extends Num<N>> void launch(NumView4<?> from, NumView4<N> to) {
        StridedCopyKernels.copy(array.device(), Range.of(Math.min(strides.size(), MOST_ITEMS)), (NumView4<N>) from, to);
    }

    /** A device without FP64 can still hold doubles. */
    private ArrayView stored() {
        boolean asLongs = array.allocation().shape().carrier() == Carrier.DOUBLE
                && array.device().info().fp64() == Fp64.NONE;
        return ApiAccess.get().carrierView(asLongs ? array.as(Carrier.LONG) : array, strides.withRank(RANK));
    }
}
