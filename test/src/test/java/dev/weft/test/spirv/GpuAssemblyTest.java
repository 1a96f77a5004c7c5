package dev.weft.test.spirv;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.Fp64;
import dev.weft.Kernel;
import dev.weft.WorkItem;
import dev.weft.test.levelzero.SimulatedGpu;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * CPU drivers stay exact even where Weft forgets to ask them to, and Intel's GPU compiler does not. So this reads the
 * assembly that the real driver makes, from the modules and the flags that each back end really gives it.
 */
class GpuAssemblyTest {
    /** Integers have a {@code mad} too. */
    private static final Pattern FUSED = Pattern.compile("(?m)^[^/]*?\\bmad \\(.*:d?f\\b");

    private static final Pattern RECIPROCAL = Pattern.compile("\\bmath\\.inv \\(");
    private static final Pattern ROUGH_ROOT = Pattern.compile("\\bmath\\.sqt \\(");
    private static final Pattern KERNEL = Pattern.compile("//\\.kernel Weft_GpuAssemblyTest_(\\w+)");

    @Kernel
    static void product(WorkItem it, FloatArray x, float a, float b) {
        x.set(0, a * x.get(1) + b);
    }

    @Kernel(fastMath = true)
    static void fastProduct(WorkItem it, FloatArray x, float a, float b) {
        x.set(0, a * x.get(1) + b);
    }

    /** In a helper, which is a function of its own in SPIR-V. */
    private static double affine(double x, double a, double b) {
        return a * x + b;
    }

    @Kernel
    static void wideProduct(WorkItem it, DoubleArray x, double a, double b) {
        x.set(0, affine(x.get(1), a, b));
    }

    @Kernel
    static void quotient(WorkItem it, FloatArray x, float a) {
        x.set(0, a / x.get(1));
    }

    @Kernel(fastMath = true)
    static void fastQuotient(WorkItem it, FloatArray x, float a) {
        x.set(0, a / x.get(1));
    }

    @Kernel
    static void root(WorkItem it, FloatArray x) {
        x.set(0, (float) Math.sqrt(x.get(1)));
    }

    @Kernel(fastMath = true)
    static void fastRoot(WorkItem it, FloatArray x) {
        x.set(0, (float) Math.sqrt(x.get(1)));
    }

    static final class BuildAll {
        public static void main(String[] args) {
            try (Device device = Device.open()) {
                GpuAssemblyTestKernels.productPlan(device);
                GpuAssemblyTestKernels.fastProductPlan(device);
                GpuAssemblyTestKernels.quotientPlan(device);
                GpuAssemblyTestKernels.fastQuotientPlan(device);
                GpuAssemblyTestKernels.rootPlan(device);
                GpuAssemblyTestKernels.fastRootPlan(device);
                if (device.info().fp64() == Fp64.NATIVE) {
                    GpuAssemblyTestKernels.wideProductPlan(device);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "A750, levelzero:0, off",
        "A750, opencl:0, on",
        "A750, opencl:0, off",
        "MAX, levelzero:0, off",
        "MAX, opencl:0, on",
        "MAX, opencl:0, off"
    })
    void onlyFastMathIsFusedOrApproximate(SimulatedGpu gpu, String device, String spirv, @TempDir Path dump)
            throws Exception {
        gpu.run(
                BuildAll.class,
                Map.of(
                        "WEFT_DEVICE",
                        device,
                        "WEFT_OPENCL_SPIRV",
                        spirv,
                        "IGC_ShaderDumpEnable",
                        "1",
                        "IGC_DumpToCustomDir",
                        dump.toString()));
        Map<String, Boolean> loose = new TreeMap<>();
        try (Stream<Path> files = Files.list(dump)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".asm")).toList()) {
                String assembly = Files.readString(file);
                KERNEL.matcher(assembly)
                        .results()
                        .forEach(name ->
                                loose.merge(name.group(1), isLoose(name.group(1), assembly), Boolean::logicalOr));
            }
        }
        Map<String, Boolean> expected = new TreeMap<>();
        Set.of("product", "quotient", "root").forEach(name -> expected.put(name, false));
        Set.of("fastProduct", "fastQuotient", "fastRoot").forEach(name -> expected.put(name, true));
        if (gpu == SimulatedGpu.MAX) {
            expected.put("wideProduct", false);
        }
        assertEquals(expected, loose);
    }

    /**
     * A correctly rounded quotient or root starts from an estimate too, and refines it with fused operations. So what
     * gives a loose quotient away is a reciprocal with none.
     */
    private static boolean isLoose(String kernel, String assembly) {
        boolean fuses = FUSED.matcher(assembly).find();
        return kernel.matches("(?i).*product")
                ? fuses
                : ROUGH_ROOT.matcher(assembly).find()
                        || (RECIPROCAL.matcher(assembly).find() && !fuses);
    }
}
