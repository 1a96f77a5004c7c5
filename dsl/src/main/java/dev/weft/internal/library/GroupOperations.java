package dev.weft.internal.library;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.SubGroup;
import java.util.function.BinaryOperator;

/**
 * What the compiler makes of {@link GroupItem}'s generic methods: sub-groups combine their own values, and the first
 * item combines the sub-groups'. Both pair neighbours, then neighbouring pairs, and so on, so the tree is the same
 * wherever sub-groups cut it. Each may be called in a loop, so none writes what its last call may still be
 * reading.
 */
@DeviceCode
final class GroupOperations {
    private GroupOperations() {}

    static <T> T broadcast(GroupItem it, T value, int from) {
        Intrinsics.agree(it, from);
        Intrinsics.checkIndex(from, it.groupSize());
        T[] cell = Intrinsics.shared(value, 1);
        it.barrier();
        if (it.localIndex() == from) {
            cell[0] = value;
        }
        it.barrier();
        return cell[0];
    }

    static <T> T reduce(GroupItem it, T value, BinaryOperator<T> operator) {
        SubGroup subGroup = it.subGroup();
        T[] partials = Intrinsics.shared(value, subGroup.count());
        T[] cell = Intrinsics.shared(value, 1);
        T partial = SubGroupOperations.reduceIntoFirstLane(subGroup, value, operator);
        if (subGroup.lane() == 0) {
            partials[subGroup.index()] = partial;
        }
        it.barrier();
        if (it.localIndex() == 0) {
            for (int step = 1; step < subGroup.count(); step *= 2) {
                for (int i = step; i < subGroup.count(); i += 2 * step) {
                    partials[i - step] = operator.apply(partials[i - step], partials[i]);
                }
            }
            cell[0] = partials[0];
        }
        it.barrier();
        return cell[0];
    }

    static <T> T inclusiveScan(GroupItem it, T value, BinaryOperator<T> operator) {
        SubGroup subGroup = it.subGroup();
        T prefix = SubGroupOperations.inclusiveScan(subGroup, value, operator);
        return after(blockTotals(it, prefix, operator), subGroup.index(), prefix, operator);
    }

    /** To the bit, it is what the inclusive scan gives the item before. */
    static <T> T exclusiveScan(GroupItem it, T value, T identity, BinaryOperator<T> operator) {
        SubGroup subGroup = it.subGroup();
        T inclusive = SubGroupOperations.inclusiveScan(subGroup, value, operator);
        T previous = SubGroupOperations.previous(subGroup, inclusive, identity);
        T[] blocks = blockTotals(it, inclusive, operator);
        int index = subGroup.index();
        boolean crosses = subGroup.lane() == 0 && index > 0;
        return after(blocks, crosses ? index & (index - 1) : index, crosses ? blocks[index - 1] : previous, operator);
    }

    /** Takes in so many whole sub-groups from the start of the group, nearest block first. */
    private static <T> T after(T[] blocks, int subGroups, T value, BinaryOperator<T> operator) {
        T prefix = value;
        for (int rest = subGroups; rest != 0; rest &= rest - 1) {
            prefix = operator.apply(blocks[rest - 1], prefix);
        }
        return prefix;
    }

    /** A Fenwick tree: for each sub-group but the last, the total of the largest aligned block that it ends. */
    private static <T> T[] blockTotals(GroupItem it, T prefix, BinaryOperator<T> operator) {
        SubGroup subGroup = it.subGroup();
        T[] totals = Intrinsics.shared(prefix, subGroup.count());
        T[] blocks = Intrinsics.shared(prefix, subGroup.count());
        if (subGroup.lane() == SubGroupOperations.liveLanes(subGroup) - 1) {
            totals[subGroup.index()] = prefix;
        }
        it.barrier();
        if (it.localIndex() == 0) {
            for (int i = 0; i < subGroup.count() - 1; i++) {
                T total = totals[i];
                for (int step = 1; (i & step) != 0; step *= 2) {
                    total = operator.apply(blocks[i - step], total);
                }
                blocks[i] = total;
            }
        }
        it.barrier();
        return blocks;
    }
}
