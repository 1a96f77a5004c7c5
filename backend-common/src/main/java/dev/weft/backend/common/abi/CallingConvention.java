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
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets a built kernel's arguments for each launch, as its {@link KernelAbi} says. Not thread-safe. */
public final class CallingConvention {
    private static final KernelAbi.Kind[] KINDS = KernelAbi.Kind.values();

    private final KernelFacts facts;
    private final KernelAbi.Slot[] slots;

    /**
     * The slots, flattened, with each struct before its fields. A step is a kind and an index, or for a struct its bytes.
     * A driver's call empties the nearest cache, so following the slots' pointers would be slower.
     */
    private final int[] steps;

    private final @Nullable NativeWords[] structs;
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
        steps = Stream.of(slots)
                .flatMap(slot -> Stream.concat(Stream.of(slot), slot.fields().stream()))
                .mapToInt(CallingConvention::step)
                .toArray();
        structs = new NativeWords[slots.length];
        arguments = new KernelArguments(setter);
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

    /** A launch in a graph has no print buffer, and needs none. */
    public void setArguments(Dispatch launch, FaultRecords faults, @Nullable PrintBuffer prints) {
        int faultSlot = checks ? faults.claim(launch.report(), echoesFaults) : 0;
        arguments.restart();
        for (int place = 0, next = 0; next < steps.length; place++) {
            int index = steps[next] >> Byte.SIZE;
            switch (KINDS[(byte) steps[next++]]) {
                case BUFFER -> arguments.add((DriverBuffer) launch.buffer(index));
                case INT -> arguments.add(launch.word(index), Integer.BYTES);
                case LONG -> arguments.add(launch.word(index));
                case LOCAL -> arguments.addLocal(facts.localArrays().get(index).bytes(launch.localLength(index)));
                case FAULTS -> arguments.add(faults.buffer());
                case PRINTS -> arguments.add(Objects.requireNonNull(prints).claim(launch.report()));
                case SLICE -> arguments.addAfresh(slice(place, launch));
                default -> {
                    int words = Math.ceilDiv(index, Long.BYTES);
                    arguments.add(struct(place, next, words, launch, faultSlot, faults), index);
                    next += words;
                }
            }
        }
    }

    private NativeWords struct(
            int place, int firstStep, int words, Dispatch launch, int faultSlot, FaultRecords faults) {
        NativeWords struct = structs[place];
        if (struct == null) {
            struct = new NativeWords(words);
            structs[place] = struct;
        }
        for (int word = 0; word < words; word++) {
            int index = steps[firstStep + word] >> Byte.SIZE;
            struct.set(
                    word,
                    switch (KINDS[(byte) steps[firstStep + word]]) {
                        case SIZE -> launch.size(index);
                        case GROUP_SIZE -> launch.groupSize(index);
                        case FAULT_SLOT -> faultSlot;
                        case PRINT_CAPACITY -> LaunchReport.PRINT_CAPACITY;
                        case FAULTS -> checks ? faults.address() : 0;
                        default -> launch.word(index);
                    });
        }
        return struct;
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
