package dev.weft.backend.cpu.reference;

import dev.weft.SubGroup;
import java.util.function.BinaryOperator;

/** A sub-group, as one of its items sees it. */
record Lane(Item item, Team team) implements SubGroup {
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
