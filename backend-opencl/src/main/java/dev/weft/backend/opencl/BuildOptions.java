package dev.weft.backend.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.backend.CompiledKernel;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.common.abi.CallingConvention.Choices;
import dev.weft.backend.common.abi.KernelAbi;
import dev.weft.backend.common.build.PtxCompiler;
import dev.weft.backend.common.report.FaultSlots;
import dev.weft.backend.opencl.Quirks.Division;
import dev.weft.internal.foreign.ForeignCode;
import dev.weft.spi.KernelDescription.Feature;
import dev.weft.spi.KernelDescription.Trait;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;

/** The options and macros that a kernel is built with. {@code docs/formats.md} defines the macros. */
final class BuildOptions {
    private BuildOptions() {}

    static String forSpirv(Quirks quirks, Division division, KernelFacts kernel) {
        return String.join(" ", common(quirks, division, kernel));
    }

    /** The user's own, with what reveals the parameters and what Intel's GPUs need for large buffers. */
    static String forForeignSource(Quirks quirks, String own) {
        List<String> options = new ArrayList<>(List.of("-cl-kernel-arg-info"));
        quirks.options().stream()
                .filter(option -> option.startsWith("-cl-intel-"))
                .forEach(options::add);
        if (quirks.division() == Division.ROUNDED_IF_ASKED && !ForeignCode.asksForFastMath(own)) {
            options.add("-cl-fp32-correctly-rounded-divide-sqrt");
        }
        options.add(own);
        return String.join(" ", options).strip();
    }

    private static List<String> common(Quirks quirks, Division division, KernelFacts kernel) {
        List<String> options = new ArrayList<>(quirks.options());
        if (kernel.uses(Feature.FAST_MATH)) {
            // Never -cl-finite-math-only: infinities and NaN keep their meaning.
            options.addAll(List.of("-cl-mad-enable", "-cl-unsafe-math-optimizations"));
        } else if (division == Division.ROUNDED_IF_ASKED) {
            options.add("-cl-fp32-correctly-rounded-divide-sqrt");
        }
        return options;
    }

    static String of(
            Quirks quirks, Division division, KernelFacts kernel, KernelAbi abi, int rank, OptionalInt subGroupSize) {
        return of(
                quirks,
                division,
                kernel,
                new Choices(abi, quirks.packsArguments(), quirks.reachesPinnedMemory()),
                rank,
                subGroupSize);
    }

    /** As {@link PtxCompiler} promises. */
    static String forCuda(Quirks quirks, CompiledKernel kernel, int rank) {
        return of(
                quirks,
                quirks.division(),
                kernel.facts(),
                new Choices(KernelAbi.of(kernel), true, false),
                rank,
                OptionalInt.empty());
    }

    private static String of(
            Quirks quirks, Division division, KernelFacts kernel, Choices choices, int rank, OptionalInt subGroupSize) {
        List<String> options = common(quirks, division, kernel);
        options.add("-DWEFT_RANK=" + rank);
        if (division == Division.LOOSE) {
            options.add("-DWEFT_LOOSE_DIVISION");
        }
        if (choices.echoesFaults()) {
            options.add("-DWEFT_FAULT_ECHO=" + FaultSlots.ECHO_WORD);
        }
        if (choices.isPacked()) {
            options.add("-DWEFT_PACKED_ARGUMENTS");
        }
        if (quirks.hasQuickArithmetic() && choices.abi().has(Trait.QUICK_ARITHMETIC)) {
            // Left alone, NVIDIA's compiler may aim for 32 registers, and run a batch's iterations one after another at
            // two thirds of the speed. With 64, a group can still have 1024 items.
            options.addAll(List.of(
                    "-DWEFT_QUICK_ARITHMETIC", "-cl-nv-maxrregcount=" + PtxCompiler.QUICK_ARITHMETIC_REGISTERS));
        }
        switch (quirks.subGroups()) {
            case NONE -> {}
            case NVIDIA -> options.add("-DWEFT_NVIDIA");
            case KHR -> options.add("-DWEFT_SUB_GROUPS_KHR");
            case CUT ->
                options.addAll(List.of("-DWEFT_SUB_GROUPS_KHR", "-DWEFT_SUB_GROUP_SIZE=" + subGroupSize.orElseThrow()));
            case INTEL -> {
                options.add("-DWEFT_SUB_GROUPS_INTEL");
                subGroupSize.ifPresent(size -> options.add("-DWEFT_SUB_GROUP_SIZE=" + size));
            }
        }
        return String.join(" ", options);
    }

    /**
     * OpenCL C that goes before a kernel's own, and gives it what a driver lacks. It belongs to the run time and not to the
     * compiler's prelude, so that kernels in older jars get it too.
     */
    static final class Preamble {
        private Preamble() {}

        /** Takes the names of resources. */
        static byte[] prepend(List<String> files, byte[] source) {
            if (files.isEmpty()) {
                return source;
            }
            StringBuilder text = new StringBuilder();
            files.forEach(file -> text.append(read(file)));
            return (text + "#line 1\n" + new String(source, UTF_8)).getBytes(UTF_8);
        }

        private static String read(String file) {
            try (InputStream input = Objects.requireNonNull(Preamble.class.getResourceAsStream(file), file)) {
                return new String(input.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
