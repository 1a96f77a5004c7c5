package dev.weft.backend.opencl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weft.backend.KernelFacts;
import dev.weft.backend.gpu.CallingConvention.Extras;
import dev.weft.backend.gpu.FaultSlots;
import dev.weft.backend.support.ForeignCode;
import dev.weft.spi.KernelDescription.Feature;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** The options and macros that a kernel is built with. {@code docs/formats.md} defines the macros. */
final class BuildOptions {
    private BuildOptions() {}

    static String forSpirv(Quirks quirks, KernelFacts kernel) {
        return String.join(" ", common(quirks, kernel));
    }

    /** The user's own, with what reveals the parameters and what Intel's GPUs need for large buffers. */
    static String forForeignSource(Quirks quirks, String own) {
        List<String> options = new ArrayList<>(List.of("-cl-kernel-arg-info"));
        quirks.options().stream()
                .filter(option -> option.startsWith("-cl-intel-"))
                .forEach(options::add);
        if (quirks.roundsDivision() && !ForeignCode.asksForFastMath(own)) {
            options.add("-cl-fp32-correctly-rounded-divide-sqrt");
        }
        options.add(own);
        return String.join(" ", options).strip();
    }

    /** Code from an earlier processor ignores the macros. */
    static Extras extras(Quirks quirks, byte[] source) {
        return new Extras(
                quirks.reachesPinnedMemory() && mentions(source, "#ifdef WEFT_FAULT_ECHO"),
                quirks.packsArguments() && mentions(source, "#ifdef WEFT_PACKED_ARGUMENTS"));
    }

    private static boolean mentions(byte[] source, String text) {
        return new String(source, ISO_8859_1).contains(text);
    }

    private static List<String> common(Quirks quirks, KernelFacts kernel) {
        List<String> options = new ArrayList<>(quirks.options());
        if (kernel.uses(Feature.FAST_MATH)) {
            // Never -cl-finite-math-only: infinities and NaN keep their meaning.
            options.addAll(List.of("-cl-mad-enable", "-cl-unsafe-math-optimizations"));
        } else if (quirks.roundsDivision()) {
            options.add("-cl-fp32-correctly-rounded-divide-sqrt");
        }
        return options;
    }

    static String of(Quirks quirks, KernelFacts kernel, byte[] source, int rank, OptionalInt subGroupSize) {
        List<String> options = common(quirks, kernel);
        options.add("-DWEFT_RANK=" + rank);
        if (quirks.reachesPinnedMemory()) {
            options.add("-DWEFT_FAULT_ECHO=" + FaultSlots.ECHO_WORD);
        }
        if (quirks.packsArguments()) {
            options.add("-DWEFT_PACKED_ARGUMENTS");
        }
        if (quirks.hasQuickArithmetic() && mentions(source, "WEFT_QUICK_ARITHMETIC")) {
            // Left alone, NVIDIA's compiler may aim for 32 registers, and run a batch's iterations one after another at
            // two thirds of the speed. With 64, a group can still have 1024 items.
            options.addAll(List.of("-DWEFT_QUICK_ARITHMETIC", "-cl-nv-maxrregcount=64"));
        }
        switch (quirks.subGroups()) {
            case NONE -> {}
            case NVIDIA -> options.add("-DWEFT_NVIDIA");
            case KHR -> options.add("-DWEFT_SUB_GROUPS_KHR");
            case INTEL -> {
                options.add("-DWEFT_SUB_GROUPS_INTEL");
                subGroupSize.ifPresent(size -> options.add("-DWEFT_SUB_GROUP_SIZE=" + size));
            }
        }
        return String.join(" ", options);
    }
}
