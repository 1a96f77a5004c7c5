package dev.weft.backend.common.abi;

import dev.weft.backend.CompiledKernel;
import dev.weft.backend.KernelFacts;
import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.spi.KernelDescription;
import dev.weft.spi.KernelDescription.Trait;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;

/**
 * How a kernel is called, as it was stored with the kernel. {@code docs/formats.md} defines the words.
 *
 * @param packedArguments none if its OpenCL C cannot be built to take them
 */
public record KernelAbi(List<Slot> arguments, List<Slot> packedArguments, Set<Trait> traits) {
    private static final String LAUNCH = "{ size group_size fault_slot print_capacity";

    /** What an argument, or a word of a struct, holds. */
    public enum Kind {
        BUFFER,
        INT,
        LONG,
        LOCAL,
        FAULTS,
        PRINTS,
        STRUCT,
        SIZE,
        GROUP_SIZE,
        FAULT_SLOT,
        PRINT_CAPACITY,
        /** For a kernel from elsewhere: the part of a buffer that starts at the offset in a word. */
        SLICE,
        /** For a kernel from elsewhere: so many bytes, from a word on. */
        VALUE
    }

    /**
     * One argument, or one word of a struct.
     *
     * @param index of the array, word, local array or axis
     * @param extra a slice's word, or the bytes of a struct or value
     */
    public record Slot(Kind kind, int index, int extra, List<Slot> fields) {}

    public static KernelAbi of(CompiledKernel kernel) {
        LoadedKernel.StoredAbi stored = ((LoadedKernel) kernel).abi();
        stored = stored != null ? stored : ofFormatOne(kernel);
        return new KernelAbi(
                parse(new StringTokenizer(stored.arguments() + " }")),
                parse(new StringTokenizer(stored.packedArguments() + " }")),
                stored.traits());
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Up to a closing brace. */
    private static List<Slot> parse(StringTokenizer tokens) {
        List<Slot> slots = new ArrayList<>();
        for (String token = tokens.nextToken(); !token.equals("}"); token = tokens.nextToken()) {
            String[] parts =
                    (token.equals("{") ? "struct" : token).concat(".0.0").split("\\.", -1);
            Kind kind = Kind.valueOf(parts[0].toUpperCase(Locale.ROOT));
            int index = Integer.parseInt(parts[1]);
            int extra = Integer.parseInt(parts[2]);
            List<Slot> fields = kind == Kind.STRUCT
                    ? parse(tokens)
                    : run(Kind.LONG, index, kind == Kind.VALUE ? Math.ceilDiv(extra, Long.BYTES) : 0);
            slots.addAll(
                    kind == Kind.SIZE || kind == Kind.GROUP_SIZE
                            ? run(kind, 0, 3)
                            : List.of(new Slot(
                                    kind, index, kind == Kind.STRUCT ? fields.size() * Long.BYTES : extra, fields)));
        }
        return slots;
    }

    private static List<Slot> run(Kind kind, int first, int count) {
        List<Slot> slots = new ArrayList<>();
        for (int index = first; index < first + count; index++) {
            slots.add(new Slot(kind, index, 0, List.of()));
        }
        return slots;
    }

    /** Format 1 stored no ABI. Its layout follows from the parameters, and its traits show only in its source. */
    private static LoadedKernel.StoredAbi ofFormatOne(CompiledKernel kernel) {
        KernelFacts facts = kernel.facts();
        StringBuilder loose = new StringBuilder();
        int arrays = 0;
        int words = 0;
        for (KernelFacts.Parameter parameter : facts.parameters()) {
            loose.append(parameter instanceof KernelFacts.ArrayParameter ? " buffer." + arrays++ : "");
            boolean isInt = parameter instanceof KernelFacts.ScalarParameter scalar && scalar.bytes() == Integer.BYTES;
            for (int part = 0; part < parameter.words(); part++) {
                loose.append(isInt ? " int." : " long.").append(words++);
            }
        }
        for (int index = 0; index < facts.localArrays().size(); index++) {
            loose.append(facts.localArrays().get(index).sizedAtLaunch() ? " local." + index : "");
        }
        String prints = facts.printSites().isEmpty() ? "" : " prints";
        String packed = loose.toString().replaceAll(" (int|long)\\S+", "") + " " + LAUNCH + " faults"
                + loose.toString().replaceAll(" (buffer|local)\\S+", "") + " }" + prints;
        String source = kernel.targets().contains("opencl-c")
                ? new String(kernel.code("opencl-c"), StandardCharsets.ISO_8859_1)
                : "";
        Set<Trait> traits =
                new HashSet<>(facts.uses(KernelDescription.Feature.SUB_GROUPS) ? Set.of(Trait.FLAT_GROUPS) : Set.of());
        Map.of(
                        Trait.ECHOES_FAULTS,
                        "#ifdef WEFT_FAULT_ECHO",
                        Trait.FENCES,
                        "void weft_fence(void)",
                        Trait.QUICK_ARITHMETIC,
                        "WEFT_QUICK_ARITHMETIC")
                .forEach((trait, sign) -> traits.addAll(source.contains(sign) ? Set.of(trait) : Set.of()));
        return new LoadedKernel.StoredAbi(
                loose + " " + LAUNCH + " }" + (facts.faultSites().isEmpty() ? "" : " faults") + prints,
                source.contains("#ifdef WEFT_PACKED_ARGUMENTS") ? packed : "",
                traits);
    }
}
