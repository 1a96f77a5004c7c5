package dev.weft.internal.plan;

import dev.weft.GroupItem;
import dev.weft.backend.Buffer;
import dev.weft.backend.Dispatch;
import dev.weft.backend.LaunchReport;
import dev.weft.backend.Program;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The values of a launch, filled in as it is assembled and planned. Reused, so that launching allocates nothing, and so
 * that the next launch of the same kernel finds its plan made.
 */
public final class LaunchState implements Dispatch {
    final long[] size = new long[3];
    final int[] group = {1, 1, 1};
    int rank;
    int subGroupSize = 1;
    int[] localLengths = {};

    /** What the plan was made for, or null if there is none. */
    @Nullable
    RangeSpec plannedRange;

    boolean mayTakeShortcut;
    boolean wasAdmitted;

    /** Whether a word has changed since the plan was last found right. */
    boolean hasNewWords;

    private final long[] groupCount = new long[3];
    private @Nullable Program program;
    private LoadedKernel kernel;
    private int itemsPerThread;
    private long[] words = {};
    private int wordCount;
    private long revision;

    /** Not {@code Buffer[]}, since checking a store to an array of interfaces misses the cache several times. */
    private @Nullable Object[] buffers = {};

    private @Nullable LaunchReport report;
    private @Nullable Consumer<GroupItem> method;

    public LaunchState(LoadedKernel kernel) {
        this.kernel = kernel;
        switchTo(kernel);
    }

    /** Makes room for another kernel's values, and forgets the plan. */
    public void switchTo(LoadedKernel next) {
        plannedRange = null;
        run(next, 1);
        if (words.length < next.words()) {
            words = new long[next.words()];
        }
        if (buffers.length < next.arrays().size()) {
            buffers = new Object[next.arrays().size()];
        }
        if (localLengths.length < next.facts().localArrays().size()) {
            localLengths = new int[next.facts().localArrays().size()];
        }
    }

    /** Chooses between the kernel and its shortcut. */
    void run(LoadedKernel variant, int itemsPerThread) {
        this.kernel = variant;
        this.itemsPerThread = itemsPerThread;
    }

    /** Completes the plan. */
    void settle(RangeSpec range, Program program) {
        this.program = program;
        for (int axis = 0; axis < 3; axis++) {
            groupCount[axis] = Math.ceilDiv(size[axis], group[axis] * itemsPerThread(axis));
        }
        plannedRange = range;
        revision++;
    }

    /** Rises whenever a word or the plan changes. */
    public long revision() {
        return revision;
    }

    public Program program() {
        return Objects.requireNonNull(program);
    }

    public void addWord(long word) {
        if (words[wordCount] != word) {
            words[wordCount] = word;
            hasNewWords = true;
            revision++;
        }
        wordCount++;
    }

    public void setBuffer(int index, Buffer buffer) {
        buffers[index] = buffer;
    }

    public void setTargets(LaunchReport report, @Nullable Consumer<GroupItem> method) {
        this.report = report;
        this.method = method;
    }

    /** Forgets the arguments, and so lets go of everything that could keep the user's memory alive. */
    public void clear() {
        wordCount = 0;
        Arrays.fill(buffers, null);
        report = null;
        method = null;
    }

    public boolean isEmpty() {
        return size[0] == 0 || size[1] == 0 || size[2] == 0;
    }

    int itemsPerThread(int axis) {
        return axis == 0 ? itemsPerThread : 1;
    }

    int itemsInGroup() {
        return group[0] * group[1] * group[2];
    }

    @Override
    public LoadedKernel kernel() {
        return kernel;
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

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public long groupCount(int axis) {
        return groupCount[axis];
    }

    @Override
    public Buffer buffer(int index) {
        return (Buffer) Objects.requireNonNull(buffers[index]);
    }

    @Override
    public int localLength(int index) {
        return localLengths[index];
    }

    @Override
    public LaunchReport report() {
        return Objects.requireNonNull(report);
    }

    @Override
    public Consumer<GroupItem> method() {
        return Objects.requireNonNull(method);
    }

    @Override
    public Dispatch detach() {
        LaunchState copy = new LaunchState(kernel);
        System.arraycopy(size, 0, copy.size, 0, size.length);
        System.arraycopy(group, 0, copy.group, 0, group.length);
        System.arraycopy(groupCount, 0, copy.groupCount, 0, groupCount.length);
        System.arraycopy(localLengths, 0, copy.localLengths, 0, copy.localLengths.length);
        System.arraycopy(words, 0, copy.words, 0, copy.words.length);
        System.arraycopy(buffers, 0, copy.buffers, 0, copy.buffers.length);
        copy.rank = rank;
        copy.subGroupSize = subGroupSize;
        copy.report = report;
        copy.method = method;
        return copy;
    }
}
