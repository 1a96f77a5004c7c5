package dev.weft.test.levelzero;

import static dev.weft.test.levelzero.Profile.LTS_ON;
import static dev.weft.test.levelzero.Profile.POLICIES_OFF;
import static org.junit.jupiter.api.Assertions.*;

import dev.weft.Device;
import dev.weft.DeviceException;
import dev.weft.ForeignModule;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.UnsupportedKernelException;
import dev.weft.test.spirv.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The LTS policy against the test driver, whose refusals are a model of reports. This shows that the policy keeps from
 * a driver what the model refuses. It cannot show what a real LTS driver takes, of Weft's SPIR-V or any other.
 */
@Tag(Profile.TAG)
class LtsSpirvTest {
    private static final String STORE_SEVEN = """
            OpCapability Addresses
            OpCapability Kernel
            EXTENSION
            OpMemoryModel Physical64 OpenCL
            OpEntryPoint Kernel %kernel "store"
            %void = OpTypeVoid
            %int = OpTypeInt 32 0
            %pointer = OpTypePointer CrossWorkgroup %int
            %signature = OpTypeFunction %void %pointer
            %seven = OpConstant %int 7
            %kernel = OpFunction %void None %signature
            %out = OpFunctionParameter %pointer
            %entry = OpLabel
            OpStore %out %seven
            OpReturn
            OpFunctionEnd
            """;
    private static final int MINOR_VERSION_BYTE = 5;
    private static final int GENERATOR_BYTE = 10;

    @TempDir
    Path folder;

    private byte[] assemble(String extension) throws IOException {
        Files.writeString(folder.resolve("store.spvasm"), STORE_SEVEN.replace("EXTENSION", extension));
        Tool.ASSEMBLER.run(folder, "--target-env", "spv1.0", "store.spvasm", "-o", "store.spv");
        return Files.readAllBytes(folder.resolve("store.spv"));
    }

    private static int run(Device device, byte[] module) {
        IntArray out = IntArray.allocate(device, 1);
        ForeignModule.loadSpirv(device, module).kernel("store").launch(Range.of(1), out);
        return out.get(0);
    }

    private static void assertFails(Class<? extends Exception> type, String phrase, Device device, byte[] module) {
        String message = assertThrowsExactly(type, () -> run(device, module)).getMessage();
        assertTrue(message.contains(phrase), message);
    }

    @Test
    void withThePolicyOffBfloat16BringsDownTheDriver() throws IOException {
        try (Device device = Profile.LTS.open(POLICIES_OFF)) {
            assertFails(DeviceException.class, "is lost", device, assemble("OpExtension \"SPV_KHR_bfloat16\""));
        }
    }

    @Test
    void withThePolicyOnItNeverGetsThere() throws IOException {
        try (Device device = Profile.LTS.open(LTS_ON)) {
            byte[] module = assemble("OpExtension \"SPV_KHR_bfloat16\"");
            assertFails(UnsupportedKernelException.class, "uses SPV_KHR_bfloat16", device, module);
            assertEquals(7, run(device, assemble("")));
        }
    }

    @Test
    void llvmsOwnBackEndFailsInTheDriverOrIsRefusedBeforeIt() throws IOException {
        byte[] module = assemble("");
        module[GENERATOR_BYTE] = 43;
        try (Device off = Profile.LTS.open(POLICIES_OFF);
                Device on = Profile.LTS.open(LTS_ON)) {
            assertFails(DeviceException.class, ":\nThe module was written by LLVM's own back end.", off, module);
            assertFails(UnsupportedKernelException.class, "not by the Khronos translator", on, module);
        }
    }

    @Test
    void version13RunsOnLts2523AndIsRefusedOnLts2350() throws IOException {
        byte[] module = assemble("");
        module[MINOR_VERSION_BYTE] = 3;
        try (Device newer = Profile.LTS.open(LTS_ON);
                Device older = Profile.LTS_2350.open(LTS_ON)) {
            assertEquals(7, run(newer, module));
            assertFails(UnsupportedKernelException.class, "takes versions up to 1.2", older, module);
        }
    }

    @Test
    void thePolicyKeepsToVersion13WhateverTheDriverOffers() throws IOException {
        byte[] module = assemble("");
        module[MINOR_VERSION_BYTE] = 4;
        try (Device off = Profile.PLAIN.open(POLICIES_OFF);
                Device on = Profile.PLAIN.open(LTS_ON)) {
            assertFails(UnsupportedKernelException.class, "is version 1.4", on, module);
            assertEquals(7, run(off, module));
        }
    }
}
