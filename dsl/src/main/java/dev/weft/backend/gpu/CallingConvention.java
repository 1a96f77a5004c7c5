package dev.weft.backend.gpu;

import dev.weft.backend.Dispatch;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.ArrayParameter;
import dev.weft.backend.KernelFacts.LocalArray;
import dev.weft.backend.KernelFacts.Parameter;
import dev.weft.backend.KernelFacts.ScalarParameter;
import dev.weft.backend.LaunchReport;
import dev.weft.backend.support.ForeignCode;
import dev.weft.spi.KernelDescription.Feature;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How {@code docs/formats.md} says that a kernel is called. Not thread-safe. */
public final class CallingConvention {
    // The words of the struct, after the range's sizes. The last two come only with packed arguments.
    private static final int GROUP_SIZES = 3;
    private static final int FAULT_SLOT = 6;
    private static final int PRINT_CAPACITY = 7;
    private static final int FAULT_ADDRESS = 8;
    private static final int PARAMETERS = 9;

    private final KernelFacts facts;
    private final KernelArguments arguments;
    private final @Nullable ForeignConvention foreign;
    private final NativeWords struct;
    private final LastNumbers inStruct = new LastNumbers();
    private final int arrays;
    private final int packedWords;
    private final boolean hasLocalArrays;
    private final boolean checks;
    private final boolean prints;
    private final boolean hasFlatGroups;
    private final boolean echoesFaults;
    private final boolean isPacked;

    /** Gives what stands for part of a buffer, among the arguments of a foreign kernel. */
    public interface Slicer {
        /** {@code subject} names the argument, for a refusal. */
        long slice(String subject, long buffer, long offset, long bytes);
    }

    /**
     * The ways of calling that a build has asked for, and that its code knows.
     *
     * @param echoesFaults see {@link FaultSlots}
     * @param isPacked whether all numbers, and the fault buffer's address, travel in the struct
     */
    public record Extras(boolean echoesFaults, boolean isPacked) {
        public static final Extras NONE = new Extras(false, false);
    }

    /** For a driver whose buffers are addresses. */
    public CallingConvention(KernelFacts facts, KernelArguments.Setter setter) {
        this(facts, setter, (_, address, offset, _) -> address + offset, Extras.NONE);
    }

    public CallingConvention(KernelFacts facts, KernelArguments.Setter setter, Slicer slicer, Extras extras) {
        this.facts = facts;
        echoesFaults = extras.echoesFaults();
        isPacked = extras.isPacked();
        foreign = ForeignCode.of(facts) == null ? null : new ForeignConvention(facts, setter, slicer);
        arguments = new KernelArguments(setter);
        int arrayCount = 0;
        int wordCount = 0;
        for (Parameter parameter : facts.parameters()) {
            arrayCount += parameter instanceof ArrayParameter ? 1 : 0;
            wordCount += parameter.words();
        }
        arrays = arrayCount;
        packedWords = isPacked ? wordCount : 0;
        struct = new NativeWords(isPacked ? PARAMETERS + packedWords : PRINT_CAPACITY + 1);
        struct.set(PRINT_CAPACITY, LaunchReport.PRINT_CAPACITY);
        hasLocalArrays = !facts.localArrays().isEmpty();
        checks = !facts.faultSites().isEmpty();
        prints = !facts.printSites().isEmpty();
        hasFlatGroups = foreign == null && facts.uses(Feature.SUB_GROUPS);
    }

    public static int groupItems(Dispatch launch) {
        return launch.groupSize(0) * launch.groupSize(1) * launch.groupSize(2);
    }

    /** The size of a group along an axis, as the driver is to be told it. */
    public int groupSize(Dispatch launch, int axis) {
        if (hasFlatGroups) {
            return axis == 0 ? groupItems(launch) : 1;
        }
        return launch.groupSize(axis);
    }

    public void setArguments(Dispatch launch, FaultSlots faults, PrintBuffer printBuffer) {
        if (foreign != null) {
            foreign.setArguments(launch);
            return;
        }
        arguments.restart();
        if (isPacked) {
            for (int array = 0; array < arrays; array++) {
                arguments.add((DeviceMemory) launch.buffer(array));
            }
        } else {
            addParameters(launch);
        }
        if (hasLocalArrays) {
            addLocalArrays(launch);
        }
        if (inStruct.replaceWith(launch)) {
            fillStruct(launch);
        }
        if (checks) {
            struct.set(FAULT_SLOT, faults.claim(launch.report(), echoesFaults));
        }
        if (checks && isPacked) {
            struct.set(FAULT_ADDRESS, faults.address());
        }
        arguments.add(struct);
        if (checks && !isPacked) {
            arguments.add(faults.buffer());
        }
        if (prints) {
            arguments.add(printBuffer.claim(launch.report()));
        }
    }

    private void fillStruct(Dispatch launch) {
        for (int axis = 0; axis < 3; axis++) {
            struct.set(axis, launch.size(axis));
            struct.set(GROUP_SIZES + axis, launch.groupSize(axis));
        }
        for (int word = 0; word < packedWords; word++) {
            struct.set(PARAMETERS + word, launch.word(word));
        }
    }

    private void addParameters(Dispatch launch) {
        List<Parameter> parameters = facts.parameters();
        int word = 0;
        int array = 0;
        for (int index = 0; index < parameters.size(); index++) {
            Parameter parameter = parameters.get(index);
            if (parameter instanceof ScalarParameter scalar) {
                arguments.add(launch.word(word++), scalar.bytes());
            } else {
                arguments.add((DeviceMemory) launch.buffer(array++));
                for (int part = 0; part < parameter.words(); part++) {
                    arguments.add(launch.word(word++));
                }
            }
        }
    }

    private void addLocalArrays(Dispatch launch) {
        List<LocalArray> locals = facts.localArrays();
        for (int index = 0; index < locals.size(); index++) {
            if (locals.get(index).sizedAtLaunch()) {
                arguments.addLocal(locals.get(index).bytes(launch.localLength(index)));
            }
        }
    }
}
