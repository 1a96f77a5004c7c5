package dev.weft.backend.cpu.lanes;

import dev.weft.backend.Dispatch;
import dev.weft.spi.CpuLaunch;
import dev.weft.spi.CpuProgram;
import java.lang.classfile.TypeKind;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a generated class works on. An instance serves one thread at a time, for launch after launch. */
abstract class LaneProgram implements CpuProgram {
    // Where the numbers of a launch are among the words. The first three have one for each axis.
    static final int SIZE = 0;
    static final int GROUP_COUNT = 3;
    static final int GROUP = 6;
    static final int ITEMS = 9;
    static final int ARGUMENTS = 10;

    final long[] words;

    /** The kernel's memories, by number. */
    final @Nullable Object[] arrays;

    /** For each memory, room for a vector that cannot be loaded from it in place. */
    final Object[] spares;

    /** Room for the indices of such a vector. */
    final int[] distances;

    /** For each depth of branches, the first items of the gangs that have come so far, and how many those are. */
    final int[][] gangs;

    final int[] gangCounts;

    // The homes of values. Booleans are among the ints.

    final int[] ints;
    final long[] longs;
    final float[] floats;
    final double[] doubles;

    @Nullable
    CpuLaunch launch;

    private final Layout layout;

    /** What is kept of a {@link Plan} once its class has been made. */
    record Layout(
            List<Lockstep.Memory> memories,
            int words,
            int lanes,
            int width,
            int groupSize,
            int depths,
            Map<TypeKind, Integer> lengths) {

        /** {@code groupSize} is 0 for a {@code WorkItem} kernel. */
        static Layout of(Plan plan) {
            Vectorizer code = plan.code;
            int groupSize = code.variant.hasGroups() ? code.variant.groupSize() : 0;
            return new Layout(
                    code.kernel.memories(),
                    code.kernel.words(),
                    code.lanes,
                    code.width,
                    groupSize,
                    plan.depths(),
                    plan.lengths());
        }

        int length(TypeKind type) {
            return lengths.getOrDefault(type, 0);
        }
    }

    LaneProgram(Layout layout) {
        this.layout = layout;
        words = new long[ARGUMENTS + layout.words];
        arrays = new Object[layout.memories.size()];
        spares = layout.memories.stream()
                .map(memory -> sized(null, memory.unit(), layout.lanes * Long.BYTES))
                .toArray();
        distances = new int[layout.lanes];
        gangs = new int[layout.depths][layout.width / layout.lanes];
        gangCounts = new int[layout.depths];
        Arrays.setAll(gangs[0], gang -> gang * layout.lanes);

        ints = new int[layout.length(TypeKind.INT)];
        longs = new long[layout.length(TypeKind.LONG)];
        floats = new float[layout.length(TypeKind.FLOAT)];
        doubles = new double[layout.length(TypeKind.DOUBLE)];
    }

    abstract void runStrip();

    /** For a {@code WorkItem} kernel, x is a multiple of {@link Tiering#MOST_LANES}, and so is the count unless the row ends. */
    @Override
    public final void run(long x, int y, int z, int count) {
        words[GROUP + 1] = y;
        words[GROUP + 2] = z;
        boolean hasGroups = layout.groupSize > 0;
        for (int done = 0; done < count; done += hasGroups ? 1 : layout.width) {
            int items = hasGroups ? layout.groupSize : Math.min(layout.width, count - done);
            words[GROUP] = x + done;
            words[ITEMS] = items;
            gangCounts[0] = (items + layout.lanes - 1) >> Integer.numberOfTrailingZeros(layout.lanes);
            runStrip();
        }
    }

    final void bind(CpuLaunch next, Dispatch dispatch) {
        launch = next;
        for (int axis = 0; axis < 3; axis++) {
            words[SIZE + axis] = dispatch.size(axis);
            words[GROUP_COUNT + axis] = layout.groupSize > 0 ? dispatch.groupCount(axis) : dispatch.size(axis);
        }
        for (int word = 0; word < layout.words; word++) {
            words[ARGUMENTS + word] = next.word(word);
        }
        for (int number = 0; number < arrays.length; number++) {
            TypeKind unit = layout.memories.get(number).unit();
            Object old = arrays[number];
            arrays[number] = switch (layout.memories.get(number).source()) {
                case Lockstep.Argument argument -> next.storage(argument.index());
                case Lockstep.Local local ->
                    sized(old, unit, dispatch.localLength(local.index()) * local.unitsPerElement());
                case Lockstep.Mailbox _ -> sized(old, unit, layout.width);
                case Lockstep.Private(int length) -> sized(old, unit, length * layout.width);
                case Lockstep.Table(List<Long> bits) -> old != null ? old : table(unit, bits);
            };
        }
    }

    /** Lets go of the user's arrays. */
    final void unbind() {
        launch = null;
        for (int number = 0; number < arrays.length; number++) {
            if (layout.memories.get(number).source() instanceof Lockstep.Argument) {
                arrays[number] = null;
            }
        }
    }

    private static Object sized(@Nullable Object old, TypeKind unit, int length) {
        return old != null && Array.getLength(old) == length ? old : Array.newInstance(Kinds.classOf(unit), length);
    }

    private static Object table(TypeKind unit, List<Long> contents) {
        Object table = sized(null, unit, contents.size());
        for (int i = 0; i < contents.size(); i++) {
            long bits = contents.get(i);
            switch (unit) {
                case BOOLEAN -> Array.setBoolean(table, i, bits != 0);
                case BYTE -> Array.setByte(table, i, (byte) bits);
                case SHORT -> Array.setShort(table, i, (short) bits);
                case CHAR -> Array.setChar(table, i, (char) bits);
                case INT -> Array.setInt(table, i, (int) bits);
                case FLOAT -> Array.setFloat(table, i, Float.intBitsToFloat((int) bits));
                case DOUBLE -> Array.setDouble(table, i, Double.longBitsToDouble(bits));
                default -> Array.setLong(table, i, bits);
            }
        }
        return table;
    }

    /** For a vector that would reach past either end of an array: copies the elements that there are. */
    static void copyWindow(Object array, int start, int length, Object spare) {
        int from = Math.max(0, start);
        long count = Math.min(Array.getLength(array), (long) start + length) - from;
        if (count > 0) {
            System.arraycopy(array, from, spare, from - start, (int) count);
        }
    }
}
