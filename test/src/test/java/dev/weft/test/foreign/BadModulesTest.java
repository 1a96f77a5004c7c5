package dev.weft.test.foreign;

import static dev.weft.test.foreign.Sources.isRefused;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.weft.Device;
import dev.weft.ForeignModule;
import dev.weft.UnsupportedKernelException;
import dev.weft.backend.common.spirv.SpirvModule;
import dev.weft.test.DeviceTest;
import dev.weft.test.spirv.Tool;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** These are refused before any driver is asked, so {@code cpu} will do for a device. */
class BadModulesTest {
    private static final String MAIN = """
            %void = OpTypeVoid
            %type = OpTypeFunction %void
            %main = OpFunction %void None %type
            %entry = OpLabel
            OpReturn
            OpFunctionEnd
            """;

    @TempDir
    Path folder;

    @AutoClose
    final Device cpu = Device.open("cpu");

    private Path assembled(String text) throws IOException {
        Files.writeString(folder.resolve("module.txt"), text);
        Tool.ASSEMBLER.run(folder, "--target-env", "spv1.0", "-o", "module.spv", "module.txt");
        return folder.resolve("module.spv");
    }

    private byte[] sound() throws IOException {
        return Files.readAllBytes(Sources.spirvOf(folder, """
                typedef struct { int a[3]; float4 b; } S;
                kernel void first(global S *x, S s) { *x = s; }
                kernel void second(global float *x) { x[get_global_id(0)] *= 2; }
                """));
    }

    private void refuses(String phrase, Path file) {
        isRefused(IllegalArgumentException.class, phrase, () -> SpirvModule.read(Files.readAllBytes(file)));
    }

    @DeviceTest
    void aRefusalNamesTheFile(Device device) throws IOException {
        assumeFalse(device.info().spirvVersions().isEmpty(), "it takes no SPIR-V");
        Path file = Files.write(folder.resolve("empty.spv"), new byte[0]);
        isRefused(
                IllegalArgumentException.class,
                file + " cannot be loaded, because it is empty",
                () -> ForeignModule.loadSpirv(device, file));
    }

    @Test
    void aVulkanShader() throws IOException {
        refuses("its entry point main is a GLCompute shader, for Vulkan", assembled("""
                OpCapability Shader
                OpMemoryModel Logical GLSL450
                OpEntryPoint GLCompute %main "main"
                OpExecutionMode %main LocalSize 64 1 1
                """ + MAIN));
    }

    @Test
    void pointersOf32BitsAndLibraries() throws IOException {
        String start = "OpCapability Addresses\nOpCapability Kernel\nOpMemoryModel Physical32 OpenCL\n";
        refuses("its pointers are not of 64 bits", assembled(start + "OpEntryPoint Kernel %main \"k\"\n" + MAIN));
        refuses("it has no kernel", assembled(start + MAIN));
    }

    @Test
    void otherFiles() throws IOException {
        refuses("it is empty", Files.write(folder.resolve("empty.spv"), new byte[0]));
        refuses("it is not binary SPIR-V", Files.writeString(folder.resolve("text.spv"), MAIN, StandardCharsets.UTF_8));
        isRefused(
                IllegalArgumentException.class,
                "more than 256 MiB",
                () -> ForeignModule.loadSpirv(cpu, new byte[257 << 20]));
    }

    @Test
    void aModuleCutAtAnyByte() throws IOException {
        byte[] whole = sound();
        for (int length = 1; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            isRefused(IllegalArgumentException.class, "truncated", () -> SpirvModule.read(cut));
        }
        isRefused(UnsupportedKernelException.class, "takes no SPIR-V", () -> ForeignModule.loadSpirv(cpu, whole));
    }

    @Test
    void damageNeverEscapesAsAnotherException() throws IOException {
        byte[] whole = sound();
        Random random = new Random(5);
        int refused = 0;
        for (int trial = 0; trial < 5000; trial++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(whole.length)] =
                    (byte) (random.nextBoolean() ? random.nextInt(4) : random.nextInt());
            try {
                SpirvModule.read(damaged).signatures();
            } catch (IllegalArgumentException e) {
                assertTrue(e.getMessage().startsWith("it"), e::getMessage);
                refused++;
            }
        }
        assertTrue(refused > 100, refused + " were refused");
    }

    @Test
    void theOtherByteOrderIsRead() throws IOException {
        byte[] little = sound();
        ByteBuffer big = ByteBuffer.allocate(little.length);
        big.asIntBuffer().put(ByteBuffer.wrap(little).order(LITTLE_ENDIAN).asIntBuffer());
        assertArrayEquals(little, SpirvModule.read(big.array()).toBytes());
    }

    @DeviceTest
    void aVersionNewerThanTheDrivers(Device device) throws IOException {
        List<String> versions = device.info().spirvVersions();
        assumeFalse(versions.isEmpty(), "it takes no SPIR-V");
        byte[] module = sound();
        assertEquals(
                List.of("first", "second"),
                ForeignModule.loadSpirv(device, module).kernelNames());
        module[5] = (byte) versions.size();
        isRefused(
                UnsupportedKernelException.class,
                "is SPIR-V 1." + versions.size() + ", but " + device + " takes versions up to " + versions.getLast(),
                () -> ForeignModule.loadSpirv(device, module));
    }
}
