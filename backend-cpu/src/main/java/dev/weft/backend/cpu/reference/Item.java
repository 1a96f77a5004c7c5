package dev.weft.backend.cpu.reference;

import dev.weft.BFloat16Array;
import dev.weft.ByteArray;
import dev.weft.DeviceArray;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.LongArray;
import dev.weft.ShortArray;
import dev.weft.StructArray;
import dev.weft.SubGroup;
import dev.weft.internal.array.MethodMemory;
import java.util.function.BinaryOperator;

/** What the user's method is given. */
final class Item extends ItemPosition {
    /** An item that has used up a turn may be polling memory, and gives way to the item that it waits for. */
    private static final int TURN = 1 << 20;

    private static final int COST_OF_AN_ATOMIC = TURN / 256;

    final Ordering ordering;

    private final Team subGroup;
    private int turnLeft = TURN;

    Item(Group group, Team subGroup, int localIndex) {
        super(group, localIndex);
        this.subGroup = subGroup;
        this.ordering = new Ordering(group, subGroup, number);
    }

    @Override
    void run() {
        group.execution.dispatch.method().accept(this);
        group.itemEnded();
    }

    /** Called before each access. Plain ones count too, so that polling with them is shown up as a race. */
    void spendTurn(Access.Kind kind) {
        turnLeft -= kind.atomic ? COST_OF_AN_ATOMIC : 1;
        if (turnLeft < 0) {
            turnLeft = TURN;
            group.execution.confirmSuspicion();
            group.execution.scheduler.giveWay();
        }
    }

    @Override
    public void printf(String format, Object... arguments) {
        if (!group.execution.isReplay()) {
            group.execution.dispatch.report().print(format, index(), arguments);
        }
    }

    @Override
    public void fence() {
        ordering.fence();
    }

    @Override
    public SubGroup subGroup() {
        return new Lane(this, subGroup);
    }

    @Override
    public void barrier() {
        group.team.barrier(this);
    }

    @Override
    public <T> T broadcast(T value, int from) {
        return group.team.broadcast(this, value, from);
    }

    @Override
    public <T> T reduce(T value, BinaryOperator<T> operator) {
        return group.team.reduce(this, value, operator);
    }

    @Override
    public <T> T inclusiveScan(T value, BinaryOperator<T> operator) {
        return group.team.inclusiveScan(this, value, operator);
    }

    @Override
    public <T> T exclusiveScan(T value, T identity, BinaryOperator<T> operator) {
        return group.team.exclusiveScan(this, value, identity, operator);
    }

    @Override
    public ByteArray localBytes(int length) {
        return local(ByteArray.class, Byte.BYTES, length);
    }

    @Override
    public ShortArray localShorts(int length) {
        return local(ShortArray.class, Short.BYTES, length);
    }

    @Override
    public IntArray localInts(int length) {
        return local(IntArray.class, Integer.BYTES, length);
    }

    @Override
    public LongArray localLongs(int length) {
        return local(LongArray.class, Long.BYTES, length);
    }

    @Override
    public HalfArray localHalves(int length) {
        return local(HalfArray.class, Short.BYTES, length);
    }

    @Override
    public BFloat16Array localBFloat16s(int length) {
        return local(BFloat16Array.class, Short.BYTES, length);
    }

    @Override
    public FloatArray localFloats(int length) {
        return local(FloatArray.class, Float.BYTES, length);
    }

    @Override
    public DoubleArray localDoubles(int length) {
        return local(DoubleArray.class, Double.BYTES, length);
    }

    @Override
    @SuppressWarnings("unchecked") // The first item to come made it with the same arguments.
    public <R extends Record> StructArray<R> localStructs(Class<R> type, int length) {
        return (StructArray<R>) group.localArray(
                length, MethodMemory.recordBytes(type), storage -> MethodMemory.localStructs(type, length, storage));
    }

    private <A extends DeviceArray> A local(Class<A> type, int elementBytes, int length) {
        return type.cast(
                group.localArray(length, elementBytes, storage -> MethodMemory.localArray(type, length, storage)));
    }

    /** A sub-group, as one of its items sees it. */
    private record Lane(Item item, Team team) implements SubGroup {
        @Override
        public int size() {
            return item.grid.subGroupSize;
        }

        @Override
        public int lane() {
            return item.localIndex() % size();
        }

        @Override
        public int index() {
            return item.localIndex() / size();
        }

        @Override
        public int count() {
            return Math.ceilDiv(item.groupSize(), size());
        }

        @Override
        public long ballot(boolean condition) {
            return team.ballot(item, condition);
        }

        @Override
        public <T> T shuffle(T value, int from) {
            return team.shuffle(item, value, from);
        }

        @Override
        public void barrier() {
            team.barrier(item);
        }

        @Override
        public <T> T broadcast(T value, int from) {
            return team.broadcast(item, value, from);
        }

        @Override
        public <T> T reduce(T value, BinaryOperator<T> operator) {
            return team.reduce(item, value, operator);
        }

        @Override
        public <T> T inclusiveScan(T value, BinaryOperator<T> operator) {
            return team.inclusiveScan(item, value, operator);
        }

        @Override
        public <T> T exclusiveScan(T value, T identity, BinaryOperator<T> operator) {
            return team.exclusiveScan(item, value, identity, operator);
        }
    }
}
