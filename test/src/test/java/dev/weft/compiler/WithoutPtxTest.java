package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.ForeignModule;
import dev.weft.UnsupportedKernelException;
import dev.weft.test.DeviceTest;
import dev.weft.test.cuda.CudaTools;
import dev.weft.test.runtime.FreshJvm;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** A program that was built with only {@code opencl-c}, on the device that {@code Device.open()} gives it. */
class WithoutPtxTest {
    /** Fused, the product would keep its last bit. The range takes two grids, and its last item faults. */
    private static final String MEMBERS = """
            @Kernel static void k(WorkItem it, float a, float b, FloatArray x) { x.set(it.y(), a * a + b + x.get(it.y())); }
            public static String run(Device device) {
                FloatArray x = FloatArray.allocate(device, 66_000);
                Range rows = Range.of(1, 66_000).groupSize(1, 1);
                KKernels.k(device, rows, 4097, -(1 << 24), x);
                String answer = x.get(0) + " " + x.get(65_999);
                try (LaunchGraph graph = LaunchGraph.record(device, queue -> KKernels.k(queue, rows, 0, 0, x.slice(1, 66_000)))) {
                    device.defaultQueue().replay(graph);
                    device.synchronize();
                    return answer;
                } catch (KernelException fault) {
                    return answer + " " + fault.workItem();
                }
            }
            """;

    private static final String ANSWER = "8192.0 8192.0 65999";

    static final class Program {
        public static void main(String[] args) throws ReflectiveOperationException {
            try (Device device = Device.open()) {
                System.out.println(device.info().id().replaceFirst(":.*", ""));
                try {
                    Method run = Class.forName("K").getMethod("run", Device.class);
                    run.setAccessible(true);
                    System.out.println(run.invoke(null, device));
                } catch (InvocationTargetException refusal) {
                    System.out.println(refusal.getCause());
                }
                if (!device.info().openClC().isAvailable()) {
                    System.out.println(device.info().openClC().reason());
                    try {
                        ForeignModule.compileOpenClC(device, "kernel void k(int n) {}");
                    } catch (UnsupportedKernelException refusal) {
                        System.out.println(refusal.getMessage());
                    }
                }
            }
        }
    }

    @DeviceTest
    void itRunsThroughCudaAndOnceCachedNeedsNoOpenCl(Device device, @TempDir Path folder) throws Exception {
        CudaTools.assumeCuda(device);
        CudaTools.assumeOpenClC(device);
        Path classes = new Build(folder)
                .option("-Aweft.targets=opencl-c")
                .members(MEMBERS)
                .succeeds()
                .output();
        Map<String, String> variables = new HashMap<>(Map.of(
                "CLASSPATH",
                classes.toString(),
                "WEFT_DEVICE",
                "",
                "WEFT_CACHE",
                folder.resolve("cache").toString()));
        assertEquals("cuda\n" + ANSWER + "\n", FreshJvm.run(Program.class, variables));

        // One hides the test driver's OpenCL, and the others NVIDIA's.
        variables.put("WEFT_CUDA_WITHOUT_OPENCL", "1");
        variables.put("OCL_ICD_VENDORS", folder.resolve("none.icd").toString());
        variables.put("OCL_ICD_FILENAMES", "");
        String absent = "CUDA compiles OpenCL C through OpenCL. NVIDIA's OpenCL is not installed";
        String cached = FreshJvm.run(Program.class, variables);
        assumeTrue(cached.lines().count() > 2, "this loader finds NVIDIA's OpenCL whatever the variables say");
        assertTrue(cached.startsWith("cuda\n" + ANSWER + "\n" + absent), cached);
        assertTrue(cached.contains("cannot compile OpenCL C. " + absent), cached);

        String refusal = "(?s).*UnsupportedKernelException: K.k has no PTX.* with ptx in .* Or provide the compiler: "
                + absent + ".*";
        if (System.getProperty("weft.test.driver", "").equals("cuda")) {
            // The test driver can pose as a later one, whose compiler may differ.
            variables.put("WEFT_CUDA_DRIVER_VERSION", "99000");
            String outdated = FreshJvm.run(Program.class, variables);
            assertTrue(outdated.matches(refusal), outdated);
            variables.remove("WEFT_CUDA_DRIVER_VERSION");
        }
        variables.put("WEFT_CACHE", "off");
        String refused = FreshJvm.run(Program.class, variables);
        assertTrue(refused.matches(refusal), refused);
        String advice = "set WEFT_DEVICE=cpu";
        assertFalse(refused.contains(advice), refused);

        Build withJava = new Build(folder.resolve("java")).option("-Aweft.targets=opencl-c,java");
        variables.put("CLASSPATH", withJava.members(MEMBERS).succeeds().output().toString());
        refused = FreshJvm.run(Program.class, variables);
        assertTrue(refused.matches(refusal) && refused.contains(advice), refused);
        variables.put("WEFT_DEVICE", "cpu");
        String advised = FreshJvm.run(Program.class, variables);
        assertTrue(advised.startsWith("cpu\n" + ANSWER + "\n"), advised);
    }
}
