package dev.weft.backend.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.SourceLine;
import dev.weft.backend.opencl.Quirks.SubGroups;
import dev.weft.backend.support.DescribedKernel;
import dev.weft.spi.KernelDescription.Feature;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuildOptionsTest {
    @ParameterizedTest
    @CsvSource({
        "NONE,   true,  FP64,      -w -cl-fp32-correctly-rounded-divide-sqrt -DWEFT_RANK=2",
        "KHR,    false, FP64,      -w -DWEFT_RANK=2 -DWEFT_SUB_GROUPS_KHR",
        "INTEL,  false, FP64,      -w -DWEFT_RANK=2 -DWEFT_SUB_GROUPS_INTEL -DWEFT_SUB_GROUP_SIZE=32",
        "NVIDIA, true,  FAST_MATH, -w -cl-mad-enable -cl-unsafe-math-optimizations -DWEFT_RANK=2 -DWEFT_NVIDIA"
    })
    void followTheDriverAndTheKernel(SubGroups subGroups, boolean rounds, Feature feature, String expected) {
        assertEquals(expected, options(subGroups, rounds, feature, ""));
    }

    @ParameterizedTest
    @CsvSource({"NVIDIA, true", "NONE, false"})
    void giveBatchesOfDivisionsTheirRegisters(SubGroups subGroups, boolean expected) {
        String options = options(subGroups, true, Feature.FP64, "#if defined(WEFT_QUICK_ARITHMETIC)");
        assertEquals(expected, options.contains("-DWEFT_QUICK_ARITHMETIC -cl-nv-maxrregcount=64"), options);
    }

    private static String options(SubGroups subGroups, boolean rounds, Feature feature, String source) {
        SourceLine line = new SourceLine("Foo.java", 1);
        KernelFacts kernel = new DescribedKernel(
                "Foo.bar", line, null, 0, Map.of(feature, line), List.of(), List.of(), List.of(), List.of(), null);
        Quirks quirks = new Quirks(
                subGroups,
                List.of("-w"),
                rounds,
                subGroups == SubGroups.NVIDIA,
                false,
                false,
                false,
                Long.MAX_VALUE,
                false,
                false,
                false,
                false,
                Set.of());
        return BuildOptions.of(quirks, kernel, source.getBytes(UTF_8), 2, OptionalInt.of(32));
    }
}
