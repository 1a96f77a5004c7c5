package dev.weft.backend.cpu.lanes;

import dev.weft.backend.Buffer;
import dev.weft.backend.Dispatch;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.ArrayParameter;
import dev.weft.spi.KernelDescription.Feature;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * What the launches that share one class have in common.
 *
 * @param group its size on each axis, or nothing for a {@code WorkItem} kernel
 * @param isEven whether the range has only whole groups, or for a {@code WorkItem} kernel whole gangs
 * @param unitStrides the words that are strides of 1
 * @param buffers for each array or view, the first that has the same buffer
 */
record Variant(
        List<Integer> group,
        int subGroupSize,
        boolean isEven,
        boolean isOneRow,
        BitSet unitStrides,
        List<Integer> buffers) {

    static Variant of(Dispatch dispatch) {
        KernelFacts facts = dispatch.kernel().facts();
        BitSet unitStrides = new BitSet();
        List<Buffer> seen = new ArrayList<>();
        List<Integer> buffers = new ArrayList<>();
        int end = 0;
        for (KernelFacts.Parameter parameter : facts.parameters()) {
            end += parameter.words();
            if (parameter instanceof ArrayParameter array) {
                for (int word = end - array.rank(); word < end; word++) {
                    unitStrides.set(word, dispatch.word(word) == 1);
                }
                seen.add(dispatch.buffer(seen.size()));
                buffers.add(seen.indexOf(seen.getLast()));
            }
        }
        List<Integer> group = facts.uses(Feature.GROUPS)
                ? List.of(dispatch.groupSize(0), dispatch.groupSize(1), dispatch.groupSize(2))
                : List.of();
        boolean isEven = !group.isEmpty() || dispatch.size(0) % Tiering.MOST_LANES == 0;
        for (int axis = 0; axis < group.size(); axis++) {
            isEven &= dispatch.size(axis) % group.get(axis) == 0;
        }
        boolean isOneRow = dispatch.size(1) == 1 && dispatch.size(2) == 1;
        return new Variant(group, dispatch.subGroupSize(), isEven, isOneRow, unitStrides, buffers);
    }

    boolean hasGroups() {
        return !group.isEmpty();
    }

    int groupSize(int axis) {
        return hasGroups() ? group.get(axis) : 1;
    }

    int groupSize() {
        return groupSize(0) * groupSize(1) * groupSize(2);
    }

    /** Whether the last gang of a strip may have lanes with no item. */
    boolean isRagged(int lanes) {
        return hasGroups() ? groupSize() % lanes != 0 : !isEven;
    }
}
