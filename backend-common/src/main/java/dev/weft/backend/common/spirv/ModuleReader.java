package dev.weft.backend.common.spirv;

import static dev.weft.backend.common.spirv.Spirv.*;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Cuts a file into instructions, and checks that they make a whole module of kernels. */
final class ModuleReader {
    private ModuleReader() {}

    static SpirvModule read(byte[] bytes) {
        IntBuffer words = wordsOf(bytes);
        List<Instruction> instructions = new ArrayList<>();
        words.position(HEADER_WORDS);
        while (words.hasRemaining()) {
            instructions.add(next(words));
        }
        SpirvModule module = new SpirvModule(
                new SpirvModule.Header(words.get(1), words.get(2), words.get(3)), List.copyOf(instructions));
        requireKernels(module);
        requireWhole(module);
        return module;
    }

    private static IntBuffer wordsOf(byte[] bytes) {
        require(bytes.length > 0, "it is empty");
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        if (bytes.length >= Integer.BYTES) {
            buffer.order(buffer.getInt(0) == MAGIC ? BIG_ENDIAN : LITTLE_ENDIAN);
            require(
                    buffer.getInt(0) == MAGIC,
                    "it is not binary SPIR-V, which starts with the word 0x07230203 (spirv-as makes that from text)");
        }
        require(
                bytes.length % Integer.BYTES == 0 && bytes.length >= HEADER_WORDS * Integer.BYTES,
                "it is truncated: its " + bytes.length + " bytes are not a header and whole words");
        return buffer.asIntBuffer();
    }

    private static Instruction next(IntBuffer words) {
        int start = words.position();
        int first = words.get();
        int operandCount = (first >>> 16) - 1;
        if (operandCount < 0 || operandCount > words.remaining()) {
            String instruction = "the instruction at byte " + start * Integer.BYTES;
            throw new IllegalArgumentException(
                    operandCount < 0
                            ? "it is damaged: " + instruction + " has no length"
                            : "it is truncated: " + instruction + " runs past the end");
        }
        int[] operands = new int[operandCount];
        words.get(operands);
        return new Instruction(first & 0xFFFF, operands);
    }

    private static void requireKernels(SpirvModule module) {
        module.all(OP_ENTRY_POINT)
                .forEach(entry -> require(
                        entry.operand(0) == MODEL_KERNEL,
                        "its entry point " + entry.text(2) + " is a "
                                + (entry.operand(0) == MODEL_GL_COMPUTE ? "GLCompute" : "graphics")
                                + " shader, for Vulkan or OpenGL. OpenCL and Level Zero take only the Kernel execution"
                                + " model, as compiled from OpenCL C or SYCL"));
        require(module.all(OP_ENTRY_POINT).findAny().isPresent(), "it has no kernel: it is a library, or is truncated");
        require(
                module.all(OP_MEMORY_MODEL).anyMatch(model -> model.operand(0) == ADDRESSING_PHYSICAL_64),
                "its pointers are not of 64 bits. Compile it for spirv64 or spir64");
    }

    /** A cut between two instructions shows only in what is then missing. */
    private static void requireWhole(SpirvModule module) {
        Set<Integer> functions =
                module.all(OP_FUNCTION).map(function -> function.operand(1)).collect(Collectors.toSet());
        Stream<Integer> needed = Stream.concat(
                module.all(OP_ENTRY_POINT).map(entry -> entry.operand(1)),
                module.all(OP_FUNCTION_CALL).map(call -> call.operand(2)));
        require(
                module.all(OP_FUNCTION_END).count() == functions.size() && needed.allMatch(functions::contains),
                "it is truncated: it ends before its last function does");
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
