package dev.weft.internal.launch;

import dev.weft.DeviceInfo;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.LocalArray;
import dev.weft.backend.Program;
import dev.weft.internal.fault.Extent;
import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.internal.queue.BoundLaunch;
import dev.weft.internal.queue.Command;
import dev.weft.spi.LaunchValues;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A launch while it is planned. Generated code reads it, to size local arrays and to admit it to a shortcut. */
final class Draft implements LaunchValues {
    final long[] size = new long[3];
    final int[] group = {1, 1, 1};
    final long[] words;
    int rank;
    int subGroupSize = 1;

    /** The one that was launched, or a twin. */
    LoadedKernel kernel;

    /** The last version that the launch could take if its words were others. */
    int bestVersion;

    /** The most items that Weft's own choice of group had room for. */
    int itemsOffered;

    private int itemsPerThread = 1;
    private int itemAxis;

    private final int[] localLengths;
    private final boolean hasArguments;

    /** With no words, a length that makes no sense counts as 0. */
    Draft(LoadedKernel kernel, long @Nullable [] words) {
        this.kernel = kernel;
        this.words = words == null ? new long[kernel.words()] : words;
        hasArguments = words != null;
        localLengths = new int[kernel.facts().localArrays().size()];
    }

    BoundLaunch bind(Program program, LaunchArrays arrays, List<Command.Access> accesses) {
        Extent groupCount = new Extent(groupCount(0), groupCount(1), groupCount(2));
        List<Integer> lengths = localLengths.length == 0
                ? List.of()
                : IntStream.of(localLengths).boxed().toList();
        return new BoundLaunch(
                kernel,
                program,
                rank,
                new Extent(size[0], size[1], size[2]),
                new Extent(group[0], group[1], group[2]),
                groupCount,
                subGroupSize,
                lengths,
                accesses,
                arrays.shapes(),
                arrays.anyReinterpreted());
    }

    void take(LoadedKernel version, int items, int axis) {
        kernel = version;
        itemsPerThread = items;
        itemAxis = axis;
    }

    /** How many threads a driver needs along an axis, without padding. */
    long threads(int axis) {
        return axis == itemAxis ? Math.ceilDiv(size[axis], itemsPerThread) : size[axis];
    }

    long groupCount(int axis) {
        return Math.ceilDiv(threads(axis), group[axis]);
    }

    void copyGeometryFrom(Draft other) {
        for (int axis = 0; axis < 3; axis++) {
            size[axis] = other.size[axis];
            group[axis] = other.group[axis];
        }
        subGroupSize = other.subGroupSize;
    }

    int itemsInGroup() {
        return group[0] * group[1] * group[2];
    }

    @Override
    public long word(int index) {
        return words[index];
    }

    @Override
    public long size(int axis) {
        return size[axis];
    }

    @Override
    public int groupSize(int axis) {
        return group[axis];
    }

    @Override
    public int subGroupSize() {
        return subGroupSize;
    }

    /**
     * Sets the lengths of the launch's local arrays, and returns the bytes that a group needs.
     *
     * @param staticBytes what the driver says that the kernel needs besides the arrays sized at launch
     */
    long measureLocalMemory(long staticBytes) {
        List<LocalArray> arrays = kernel.facts().localArrays();
        long fixed = 0;
        long sized = 0;
        for (int index = 0; index < arrays.size(); index++) {
            LocalArray array = arrays.get(index);
            int length = length(index);
            localLengths[index] = length;
            if (array.sizedAtLaunch()) {
                sized += array.bytes(length);
            } else {
                fixed += array.bytes(length);
            }
        }
        return sized == 0 ? fixed : Math.max(fixed, staticBytes) + sized;
    }

    /** The bytes of the arrays whose lengths are constants. */
    long fixedLocalBytes() {
        List<LocalArray> arrays = kernel.facts().localArrays();
        long bytes = 0;
        for (int index = 0; index < arrays.size(); index++) {
            if (!arrays.get(index).sizedAtLaunch()) {
                localLengths[index] = length(index);
                bytes += arrays.get(index).bytes(localLengths[index]);
            }
        }
        return bytes;
    }

    private int length(int index) {
        String problem;
        try {
            long length = kernel.localLength(index, this);
            if (length >= 0) {
                return Math.clamp(length, 0, Integer.MAX_VALUE);
            }
            problem = "would have length " + length;
        } catch (ArithmeticException e) {
            problem = "has no length (" + e.getMessage() + ")";
        }
        if (!hasArguments) {
            return 0;
        }
        KernelFacts facts = kernel.facts();
        LocalArray array = facts.localArrays().get(index);
        throw new IllegalArgumentException(facts.name() + ": with these arguments the local array " + array.name()
                + " (" + array.declaredAt() + ") " + problem + ".");
    }

    IllegalArgumentException lackOfLocalMemory(long bytes, DeviceInfo device) {
        KernelFacts facts = kernel.facts();
        StringJoiner arrays = new StringJoiner(", ");
        for (int index = 0; index < facts.localArrays().size(); index++) {
            LocalArray array = facts.localArrays().get(index);
            if (localLengths[index] > 0) {
                arrays.add(array.name() + " (" + array.declaredAt() + ") takes " + array.bytes(localLengths[index]));
            }
        }
        return new IllegalArgumentException(
                facts.name() + " needs " + bytes + " bytes of local memory, but the limit on " + device + " is "
                        + device.localMemoryBytes() + ": " + arrays + ".");
    }
}
