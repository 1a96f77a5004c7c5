package dev.weft.backend.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.SourceLine;
import dev.weft.backend.common.abi.KernelAbi;
import dev.weft.backend.opencl.Quirks.Division;
import dev.weft.backend.opencl.Quirks.SubGroups;
import dev.weft.internal.kernel.DescribedKernel;
import dev.weft.spi.KernelDescription.Feature;
import dev.weft.spi.KernelDescription.Trait;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuildOptionsTest {
    @ParameterizedTest
    @CsvSource({
        "NONE,   ROUNDED_IF_ASKED, FP64,      -w -cl-fp32-correctly-rounded-divide-sqrt -DWEFT_RANK=2",
        "NONE,   LOOSE,            FP64,      -w -DWEFT_RANK=2 -DWEFT_LOOSE_DIVISION",
        "KHR,    ROUNDED,          FP64,      -w -DWEFT_RANK=2 -DWEFT_SUB_GROUPS_KHR",
        "CUT,    ROUNDED,          FP64,      -w -DWEFT_RANK=2 -DWEFT_SUB_GROUPS_KHR -DWEFT_SUB_GROUP_SIZE=32",
        "INTEL,  ROUNDED,          FP64,      -w -DWEFT_RANK=2 -DWEFT_SUB_GROUPS_INTEL -DWEFT_SUB_GROUP_SIZE=32",
        "NVIDIA, ROUNDED_IF_ASKED, FAST_MATH, -w -cl-mad-enable -cl-unsafe-math-optimizations -DWEFT_RANK=2 -DWEFT_NVIDIA"
    })
    void followTheDriverAndTheKernel(SubGroups subGroups, Division division, Feature feature, String expected) {
        assertEquals(expected, options(subGroups, division, feature, Set.of()));
    }

    @ParameterizedTest
    @CsvSource({"NVIDIA, true", "NONE, false"})
    void giveBatchesOfDivisionsTheirRegisters(SubGroups subGroups, boolean expected) {
        String options = options(subGroups, Division.ROUNDED_IF_ASKED, Feature.FP64, Set.of(Trait.QUICK_ARITHMETIC));
        assertEquals(expected, options.contains("-DWEFT_QUICK_ARITHMETIC -cl-nv-maxrregcount=64"), options);
    }

    private static String options(SubGroups subGroups, Division division, Feature feature, Set<Trait> traits) {
        SourceLine line = new SourceLine("Foo.java", 1);
        KernelFacts kernel = new DescribedKernel(
                "Foo.bar",
                line,
                null,
                0,
                Map.of(feature, line),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null,
                null);
        Quirks quirks = new Quirks(
                subGroups,
                List.of("-w"),
                List.of(),
                true,
                Long.MAX_VALUE,
                division,
                subGroups == SubGroups.NVIDIA,
                false,
                false,
                false,
                Long.MAX_VALUE,
                false,
                false,
                false,
                false,
                false,
                Set.of());
        return BuildOptions.of(
                quirks, division, kernel, new KernelAbi(List.of(), List.of(), traits), 2, OptionalInt.of(32));
    }
}
