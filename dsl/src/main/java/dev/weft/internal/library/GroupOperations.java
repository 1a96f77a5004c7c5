package dev.weft.internal.library;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.SubGroup;
import java.util.function.BinaryOperator;

/**
 * What the compiler makes of {@link GroupItem}'s generic methods: sub-groups combine their own values, and the first
 * item combines the sub-groups'. Each may be called in a loop, so none writes what its last call may still be reading.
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
            T total = partial;
            for (int i = 1; i < subGroup.count(); i++) {
                total = operator.apply(total, partials[i]);
            }
            cell[0] = total;
        }
        it.barrier();
        return cell[0];
    }

    static <T> T inclusiveScan(GroupItem it, T value, BinaryOperator<T> operator) {
        SubGroup subGroup = it.subGroup();
        T prefix = SubGroupOperations.inclusiveScan(subGroup, value, operator);
        T before = beforeSubGroup(it, prefix, operator);
        return subGroup.index() == 0 ? prefix : operator.apply(before, prefix);
    }

    static <T> T exclusiveScan(GroupItem it, T value, T identity, BinaryOperator<T> operator) {
        SubGroup subGroup = it.subGroup();
        T inclusive = SubGroupOperations.inclusiveScan(subGroup, value, operator);
        T prefix = SubGroupOperations.previous(subGroup, inclusive, identity);
        T before = beforeSubGroup(it, inclusive, operator);
        if (subGroup.index() == 0) {
            return prefix;
        }
        return subGroup.lane() == 0 ? before : operator.apply(before, prefix);
    }

    /** Combines the totals of the earlier sub-groups, given each one's inclusive scan. Meaningless in the first. */
    private static <T> T beforeSubGroup(GroupItem it, T prefix, BinaryOperator<T> operator) {
        SubGroup subGroup = it.subGroup();
        T[] totals = Intrinsics.shared(prefix, subGroup.count());
        T[] sums = Intrinsics.shared(prefix, subGroup.count());
        if (subGroup.lane() == SubGroupOperations.liveLanes(subGroup) - 1) {
            totals[subGroup.index()] = prefix;
        }
        it.barrier();
        if (it.localIndex() == 0) {
            T sum = totals[0];
            sums[0] = sum;
            for (int i = 1; i < subGroup.count() - 1; i++) {
                sum = operator.apply(sum, totals[i]);
                sums[i] = sum;
            }
        }
        it.barrier();
        return sums[Math.max(subGroup.index() - 1, 0)];
    }
}
