package dev.weft.backend.common.abi;

import dev.weft.backend.CompiledKernel;
import dev.weft.backend.Dispatch;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.LaunchReport;
import dev.weft.backend.common.DriverBuffer;
import dev.weft.backend.common.report.FaultRecords;
import dev.weft.backend.common.report.FaultSlots;
import dev.weft.backend.common.report.PrintBuffer;
import dev.weft.backend.common.system.NativeWords;
import dev.weft.spi.KernelDescription.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets a built kernel's arguments for each launch, as its {@link KernelAbi} says. Not thread-safe. */
public final class CallingConvention {
    private static final KernelAbi.Kind[] KINDS = KernelAbi.Kind.values();

    /** The places in {@link #values}. */
    private static final int SIZES = 0;

    private static final int GROUP_SIZES = 3;
    private static final int FAULT_SLOT = 6;
    private static final int PRINT_CAPACITY = 7;
    private static final int FAULTS = 8;
    private static final int WORDS = 9;

    private final KernelFacts facts;
    private final KernelAbi.Slot[] slots;

    /**
     * For each slot, a kind and an index, or for a struct its bytes. A driver's call empties the nearest cache, so
     * following the slots' pointers would be slower.
     */
    private final int[] steps;

    private final @Nullable NativeWords[] structs;

    /** All that a struct may hold, as of the last launch. Most of it seldom changes, and is then not written again. */
    private final long[] values;

    /** For each of those, where the structs hold it. */
    private final Field[][] fields;

    private record Field(NativeWords struct, int word) {}

    private final KernelArguments arguments;
    private final Slicer slicer;
    private final boolean checks;
    private final boolean hasFlatGroups;
    private final boolean echoesFaults;

    /** Gives what stands for part of a buffer, among the arguments of a foreign kernel. */
    public interface Slicer {
        /** {@code subject} names the argument, for a refusal. */
        long slice(String subject, long buffer, long offset, long bytes);
    }

    /**
     * The ways of calling that a build has asked for, and that its code knows.
     *
     * @param echoesFaults see {@link FaultSlots}
     */
    public record Choices(KernelAbi abi, boolean isPacked, boolean echoesFaults) {
        public static Choices plain(CompiledKernel kernel) {
            return new Choices(KernelAbi.of(kernel), false, false);
        }
    }

    public CallingConvention(KernelFacts facts, Choices choices, KernelArguments.Setter setter, Slicer slicer) {
        this.facts = facts;
        this.slicer = slicer;
        slots = (choices.isPacked ? choices.abi.packedArguments() : choices.abi.arguments())
                .toArray(new KernelAbi.Slot[0]);
        steps = Stream.of(slots).mapToInt(CallingConvention::step).toArray();
        structs = new NativeWords[slots.length];
        fields = layOutStructs();
        values = new long[fields.length];
        arguments = new KernelArguments(slots.length, setter);
        update(PRINT_CAPACITY, LaunchReport.PRINT_CAPACITY);
        checks = !facts.faultSites().isEmpty();
        hasFlatGroups = choices.abi.has(Trait.FLAT_GROUPS);
        echoesFaults = choices.echoesFaults;
    }

    public static int groupItems(Dispatch launch) {
        return launch.groupSize(0) * launch.groupSize(1) * launch.groupSize(2);
    }

    /** The size of a group along an axis, as the driver is to be told it. */
    public int groupSize(Dispatch launch, int axis) {
        return !hasFlatGroups ? launch.groupSize(axis) : axis == 0 ? groupItems(launch) : 1;
    }

    @SuppressWarnings("EnumOrdinal")
    private static int step(KernelAbi.Slot slot) {
        return (slot.fields().isEmpty() ? slot.index() : slot.extra()) << Byte.SIZE
                | slot.kind().ordinal();
    }

    private Field[][] layOutStructs() {
        List<List<Field>> byValue = new ArrayList<>();
        while (byValue.size() < WORDS) {
            byValue.add(new ArrayList<>());
        }
        for (int place = 0; place < slots.length; place++) {
            List<KernelAbi.Slot> words = slots[place].fields();
            if (!words.isEmpty()) {
                NativeWords struct = new NativeWords(words.size());
                structs[place] = struct;
                for (int word = 0; word < words.size(); word++) {
                    int value = valueOf(words.get(word));
                    while (byValue.size() <= value) {
                        byValue.add(new ArrayList<>());
                    }
                    byValue.get(value).add(new Field(struct, word));
                }
            }
        }
        return byValue.stream().map(list -> list.toArray(new Field[0])).toArray(Field[][]::new);
    }

    private static int valueOf(KernelAbi.Slot field) {
        return switch (field.kind()) {
            case SIZE -> SIZES + field.index();
            case GROUP_SIZE -> GROUP_SIZES + field.index();
            case FAULT_SLOT -> FAULT_SLOT;
            case PRINT_CAPACITY -> PRINT_CAPACITY;
            case FAULTS -> FAULTS;
            default -> WORDS + field.index();
        };
    }

    /** A launch in a graph has no print buffer, and needs none. */
    public void setArguments(Dispatch launch, FaultRecords faults, @Nullable PrintBuffer prints) {
        if (checks) {
            update(FAULT_SLOT, faults.claim(launch.report(), echoesFaults));
            update(FAULTS, faults.address());
        }
        updateStructs(launch);
        arguments.restart();
        for (int place = 0; place < steps.length; place++) {
            int index = steps[place] >> Byte.SIZE;
            switch (KINDS[(byte) steps[place]]) {
                case BUFFER -> arguments.add((DriverBuffer) launch.buffer(index));
                case INT -> arguments.add(launch.word(index), Integer.BYTES);
                case LONG -> arguments.add(launch.word(index));
                case LOCAL -> arguments.addLocal(facts.localArrays().get(index).bytes(launch.localLength(index)));
                case FAULTS -> arguments.add(faults.buffer());
                case PRINTS -> arguments.add(Objects.requireNonNull(prints).claim(launch.report()));
                case SLICE -> arguments.addAfresh(slice(place, launch));
                default -> arguments.add(Objects.requireNonNull(structs[place]), index);
            }
        }
    }

    private void updateStructs(Dispatch launch) {
        for (int axis = 0; axis < 3; axis++) {
            update(SIZES + axis, launch.size(axis));
            update(GROUP_SIZES + axis, launch.groupSize(axis));
        }
        for (int value = WORDS; value < values.length; value++) {
            update(value, launch.word(value - WORDS));
        }
    }

    private void update(int index, long value) {
        if (values[index] != value) {
            values[index] = value;
            for (Field field : fields[index]) {
                field.struct.set(field.word, value);
            }
        }
    }

    /** A kernel from elsewhere has one argument for each parameter. */
    private long slice(int place, Dispatch launch) {
        long handle = ((DriverBuffer) launch.buffer(slots[place].index())).handle();
        int word = slots[place].extra();
        return launch.word(word) == 0
                ? handle
                : slicer.slice(
                        facts.name() + ": the argument "
                                + facts.parameters().get(place).name(),
                        handle,
                        launch.word(word),
                        launch.word(word + 1));
    }
}
