package dev.weft.algorithms.internal.element;

import dev.weft.DeviceCode;
import dev.weft.Unroll;
import java.util.function.BinaryOperator;

/**
 * Pairwise summation of values as they come: neighbours are paired, then neighbouring pairs, and so on. A group's own
 * operations use the same tree, so work can be cut at any power of two, among any workers, and gives the same bits.
 *
 * <p>It counts in binary. For each bit of the count, {@code blocks} has the total of that many values.
 */
@DeviceCode
@SuppressWarnings("ArrayRecordComponent") // The blocks are its state, and it is never compared.
public record Accumulator<T>(Monoid<T> monoid, T[] blocks) {
    /** For at most {@code most} values. Where the grouping cannot show, one running total is enough. */
    public static <T> Accumulator<T> of(Monoid<T> monoid, int most) {
        T[] blocks = monoid.arrays().apply(monoid.rounds() ? Integer.SIZE - Integer.numberOfLeadingZeros(most) : 1);
        for (@Unroll int level = 0; level < blocks.length; level++) {
            blocks[level] = monoid.identity();
        }
        return new Accumulator<>(monoid, blocks);
    }

    /** Takes the value that has {@code index} before it. */
    public void add(int index, T value) {
        addBlock(index, 0, value);
    }

    /** Takes the total of 2^{@code height} values, from an index that is a multiple of that. */
    public void addBlock(int index, int height, T total) {
        BinaryOperator<T> op = monoid.op();
        if (!monoid.rounds()) {
            blocks[0] = op.apply(blocks[0], total);
            return;
        }
        T carry = total;
        for (@Unroll int level = height; level < blocks.length; level++) {
            // Stored at every level, or LLVM merges the stores into one, and the array leaves the registers.
            T earlier = blocks[level];
            blocks[level] = carry;
            if ((index >> level & 1) == 0) {
                return;
            }
            carry = op.apply(earlier, carry);
        }
    }

    /** The total of the {@code count} values so far. */
    public T total(int count) {
        if (!monoid.rounds()) {
            return blocks[0];
        }
        T total = monoid.identity();
        for (@Unroll int level = 0; level < blocks.length; level++) {
            if (count >> level == 0) {
                break;
            } else if ((count >> level & 1) != 0) {
                total = monoid.op().apply(blocks[level], total);
            }
        }
        return total;
    }
}
