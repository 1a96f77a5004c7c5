package dev.weft.internal.library;

import dev.weft.DeviceCode;
import dev.weft.SubGroup;
import java.util.function.BinaryOperator;

/** What the compiler makes of {@link SubGroup}'s generic methods. Operands keep their order throughout. */
@DeviceCode
final class SubGroupOperations {
    private SubGroupOperations() {}

    static <T> T shuffle(SubGroup subGroup, T value, int from) {
        return Intrinsics.exchange(value, from >= 0 && from < liveLanes(subGroup) ? from : subGroup.lane());
    }

    static <T> T broadcast(SubGroup subGroup, T value, int from) {
        int lanes = liveLanes(subGroup);
        Intrinsics.agree(subGroup, from);
        Intrinsics.checkIndex(from, lanes);
        // Lanes must get one value even after that check has failed.
        return Intrinsics.exchangeUniformly(value, from >= 0 && from < lanes ? from : 0);
    }

    static <T> T reduce(SubGroup subGroup, T value, BinaryOperator<T> operator) {
        return Intrinsics.exchangeUniformly(reduceIntoFirstLane(subGroup, value, operator), 0);
    }

    static <T> T reduceIntoFirstLane(SubGroup subGroup, T value, BinaryOperator<T> operator) {
        int lanes = liveLanes(subGroup);
        // Lanes with no later partner hold nothing that the first will read, so it does not matter what they compute.
        boolean allCombine = Intrinsics.isPure(value, (a, b) -> operator.apply(a, b)) && lanes == subGroup.size();
        T partial = value;
        for (int step = 1; step < subGroup.size(); step *= 2) {
            int from = subGroup.lane() + step;
            T later = Intrinsics.exchange(partial, from < lanes ? from : subGroup.lane());
            if (allCombine || from < lanes) {
                partial = operator.apply(partial, later);
            }
        }
        return partial;
    }

    /** Sklansky's: at each step, the second half of a block takes in the total of the first. */
    static <T> T inclusiveScan(SubGroup subGroup, T value, BinaryOperator<T> operator) {
        int last = liveLanes(subGroup) - 1;
        T prefix = value;
        for (int step = 1; step < subGroup.size(); step *= 2) {
            T earlier = Intrinsics.exchange(prefix, Math.min((subGroup.lane() | (step - 1)) & ~step, last));
            if ((subGroup.lane() & step) != 0) {
                prefix = operator.apply(earlier, prefix);
            }
        }
        return prefix;
    }

    static <T> T exclusiveScan(SubGroup subGroup, T value, T identity, BinaryOperator<T> operator) {
        return previous(subGroup, inclusiveScan(subGroup, value, operator), identity);
    }

    /** The value of the lane before this one, or {@code first} in lane 0. */
    static <T> T previous(SubGroup subGroup, T value, T first) {
        T earlier = Intrinsics.exchange(value, Math.max(subGroup.lane() - 1, 0));
        return subGroup.lane() == 0 ? first : earlier;
    }

    /** The first test folds away where the group's size is fixed. */
    static int liveLanes(SubGroup subGroup) {
        int items = Intrinsics.item().groupSize();
        int size = subGroup.size();
        return (items & (size - 1)) == 0 ? size : Math.min(size, items - subGroup.index() * size);
    }
}
