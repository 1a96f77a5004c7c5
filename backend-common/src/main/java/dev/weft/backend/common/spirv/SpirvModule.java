package dev.weft.backend.common.spirv;

import static dev.weft.backend.common.spirv.Spirv.*;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.weft.DeviceInfo;
import dev.weft.UnsupportedKernelException;
import dev.weft.internal.foreign.ForeignCode;
import dev.weft.internal.foreign.ForeignSignature;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A whole Kernel-model module. Immutable. */
public final class SpirvModule implements ForeignCode {
    private static final int VERSION_1_1 = 0x00010100;

    private final Header header;
    private final List<Instruction> instructions;

    /** {@code bound} is above every id. */
    record Header(int version, int generator, int bound) {}

    SpirvModule(Header header, List<Instruction> instructions) {
        this.header = header;
        this.instructions = instructions;
    }

    /**
     * Reads a module of either byte order. This is not validation: it finds what drivers take without a word or crash
     * on, such as a file that was cut short.
     *
     * @throws IllegalArgumentException with a clause that says what is wrong, such as "it is empty"
     */
    public static SpirvModule read(byte[] bytes) {
        return ModuleReader.read(bytes);
    }

    /** As {@link #read}, for a module from elsewhere that the device must take. */
    public static SpirvModule load(DeviceInfo device, String origin, byte[] bytes) {
        SpirvModule module = read(bytes);
        List<String> versions = device.spirvVersions();
        String version = "1." + module.minorVersion();
        if (versions.isEmpty()) {
            throw new UnsupportedKernelException(origin + " cannot be loaded, because " + device + " takes no SPIR-V.");
        } else if (!versions.contains(version)) {
            throw new UnsupportedKernelException(origin + " is SPIR-V " + version + ", but " + device
                    + " takes versions up to " + versions.getLast() + ". Make it with llvm-spirv --spirv-max-version="
                    + versions.getLast() + ".");
        }
        return module;
    }

    @Override
    public List<ForeignSignature> signatures() {
        return new EntryPointReader(this).read();
    }

    /** The x of version 1.x. */
    public int minorVersion() {
        return header.version >>> 8 & 0xFF;
    }

    /** The number that Khronos registered for the tool that wrote it. */
    public int generator() {
        return header.generator >>> 16;
    }

    public boolean declaresExtension(String name) {
        return all(OP_EXTENSION).anyMatch(extension -> extension.text(0).equals(name));
    }

    /** The same module, with one kernel requiring a sub-group size in place of any that it did. */
    public SpirvModule withSubGroupSize(String entryPoint, int size) {
        int function = functionOf(entryPoint);
        List<Instruction> edited = new ArrayList<>(instructions);
        edited.removeIf(old -> old.is(OP_CAPABILITY, 0, CAPABILITY_SUBGROUP_DISPATCH)
                || (old.is(OP_EXECUTION_MODE, 0, function) && old.operand(1) == MODE_SUBGROUP_SIZE));
        int afterEntryPoints = edited.lastIndexOf(all(OP_ENTRY_POINT).toList().getLast()) + 1;
        edited.add(afterEntryPoints, new Instruction(OP_EXECUTION_MODE, function, MODE_SUBGROUP_SIZE, size));
        edited.addFirst(new Instruction(OP_CAPABILITY, CAPABILITY_SUBGROUP_DISPATCH));
        return new SpirvModule(
                new Header(Math.max(header.version, VERSION_1_1), header.generator, header.bound), edited);
    }

    /** The same module, in which a kernel's items first wait for each other. It must have a type of 32-bit integers. */
    public SpirvModule withBarrierAtStart(String entryPoint) {
        int function = functionOf(entryPoint);
        int scope = header.bound;
        int semantics = scope + 1;
        List<Instruction> edited = new ArrayList<>(instructions);
        int start = edited.indexOf(all(OP_FUNCTION)
                .filter(old -> old.operand(1) == function)
                .findFirst()
                .orElseThrow());
        while (Set.of(OP_FUNCTION, OP_FUNCTION_PARAMETER, OP_LABEL, OP_VARIABLE)
                .contains(edited.get(start).opcode())) {
            start++;
        }
        edited.add(start, new Instruction(OP_CONTROL_BARRIER, scope, scope, semantics));
        Instruction type = all(OP_TYPE_INT)
                .filter(old -> old.operand(1) == Integer.SIZE)
                .findFirst()
                .orElseThrow();
        edited.addAll(
                edited.indexOf(type) + 1,
                List.of(
                        new Instruction(OP_CONSTANT, type.operand(0), scope, SCOPE_WORKGROUP),
                        new Instruction(OP_CONSTANT, type.operand(0), semantics, 0)));
        return new SpirvModule(new Header(header.version, header.generator, semantics + 1), edited);
    }

    /** Little-endian. */
    public byte[] toBytes() {
        int length = HEADER_WORDS
                + instructions.stream()
                        .mapToInt(instruction -> 1 + instruction.operandCount())
                        .sum();
        ByteBuffer bytes = ByteBuffer.allocate(length * Integer.BYTES).order(LITTLE_ENDIAN);
        IntBuffer words = bytes.asIntBuffer().put(new int[] {MAGIC, header.version, header.generator, header.bound, 0});
        instructions.forEach(instruction -> instruction.writeTo(words));
        return bytes.array();
    }

    int functionOf(String entryPoint) {
        return all(OP_ENTRY_POINT)
                .filter(entry -> entry.text(2).equals(entryPoint))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("it has no kernel named " + entryPoint))
                .operand(1);
    }

    Header header() {
        return header;
    }

    List<Instruction> instructions() {
        return instructions;
    }

    /** The ids that have a decoration with these operands, directly or through a group. */
    Set<Integer> decorated(int... decoration) {
        Set<Integer> ids = all(OP_DECORATE)
                .filter(given ->
                        IntStream.range(0, decoration.length).allMatch(i -> given.operand(i + 1) == decoration[i]))
                .map(given -> given.operand(0))
                .collect(Collectors.toCollection(HashSet::new));
        for (Instruction group : all(OP_GROUP_DECORATE).toList()) {
            if (ids.contains(group.operand(0))) {
                IntStream.range(1, group.operandCount()).map(group::operand).forEach(ids::add);
            }
        }
        return ids;
    }

    Stream<Instruction> all(int opcode) {
        return instructions.stream().filter(instruction -> instruction.is(opcode));
    }

    SpirvModule without(Predicate<Instruction> unwanted) {
        return new SpirvModule(
                header, instructions.stream().filter(unwanted.negate()).toList());
    }

    SpirvModule rewrite(UnaryOperator<Instruction> rule) {
        return new SpirvModule(header, instructions.stream().map(rule).toList());
    }
}
