package dev.weft.processor.target.spirv;

import static dev.weft.processor.target.spirv.WordBuffer.join;
import static dev.weft.processor.target.spirv.WordBuffer.text;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Collects the parts of a module in any order, and lays them out in the order that SPIR-V demands. */
final class ModuleWriter {
    private static final int MAGIC = 0x07230203;
    private static final int VERSION_1_0 = 0x00010000;
    private static final int UNREGISTERED_GENERATOR = 0;
    private static final int PHYSICAL_64 = 2;
    private static final int OPENCL_MEMORY_MODEL = 2;
    private static final int KERNEL_MODEL = 6;

    /** Drivers choose their built-in functions by the source language, and 2.0 is the first with sub-groups. */
    private static final int[] OPENCL_C_2_0 = {3, 200_000};

    private final Set<Capability> capabilities =
            EnumSet.of(Capability.ADDRESSES, Capability.LINKAGE, Capability.KERNEL);
    private final Set<String> extensions = new TreeSet<>();
    private final WordBuffer entryPoints = new WordBuffer();
    private final WordBuffer modes = new WordBuffer();
    private final WordBuffer names = new WordBuffer();
    private final WordBuffer decorations = new WordBuffer();
    private final WordBuffer declarations = new WordBuffer();
    private final WordBuffer imports = new WordBuffer();
    private final WordBuffer functions = new WordBuffer();
    private int bound = 1;
    private final int openClStd = newId();

    int newId() {
        return bound++;
    }

    /** The id of the imported instruction set. */
    int openClStd() {
        return openClStd;
    }

    void require(Capability capability) {
        capabilities.add(capability);
        if (capability.extension != null) {
            extensions.add(capability.extension);
        }
    }

    void name(int id, String name) {
        names.add(Opcode.NAME, join(id, text(name)));
    }

    void decorate(int id, Decoration decoration, int... operands) {
        if (decoration == Decoration.NO_SIGNED_WRAP) {
            extensions.add("SPV_KHR_no_integer_wrap_decoration");
        }
        decorations.add(Opcode.DECORATE, join(new int[] {id, decoration.number}, operands));
    }

    int declareType(Opcode opcode, int... operands) {
        int id = newId();
        declarations.add(opcode, join(id, operands));
        return id;
    }

    /** A constant, or a variable outside all functions. */
    int declare(Opcode opcode, int type, int... operands) {
        int id = newId();
        declarations.add(opcode, join(new int[] {type, id}, operands));
        return id;
    }

    /** A function with no body. */
    void addImport(WordBuffer function) {
        imports.add(function);
    }

    void addFunction(WordBuffer function) {
        functions.add(function);
    }

    void addEntryPoint(int function, String name, int[] inputs) {
        entryPoints.add(Opcode.ENTRY_POINT, join(join(new int[] {KERNEL_MODEL, function}, text(name)), inputs));
    }

    void addMode(int function, int mode, int... operands) {
        modes.add(Opcode.EXECUTION_MODE, join(new int[] {function, mode}, operands));
    }

    byte[] toBytes() {
        WordBuffer module = new WordBuffer();
        module.append(MAGIC, VERSION_1_0, UNREGISTERED_GENERATOR, bound, 0);
        capabilities.forEach(capability -> module.add(Opcode.CAPABILITY, capability.number));
        extensions.forEach(extension -> module.add(Opcode.EXTENSION, text(extension)));
        module.add(Opcode.EXT_INST_IMPORT, join(openClStd, text("OpenCL.std")));
        module.add(Opcode.MEMORY_MODEL, PHYSICAL_64, OPENCL_MEMORY_MODEL);
        module.add(entryPoints);
        module.add(modes);
        module.add(Opcode.SOURCE, OPENCL_C_2_0);
        List.of(names, decorations, declarations, imports, functions).forEach(module::add);
        return module.toBytes();
    }

    /** What Weft says of an id. */
    enum Decoration {
        SPEC_ID(1),
        BUILT_IN(11),
        CONSTANT(22),
        FUNC_PARAM_ATTR(38),
        LINKAGE_ATTRIBUTES(41),
        ALIGNMENT(44),
        NO_SIGNED_WRAP(4469);

        final int number;

        Decoration(int number) {
            this.number = number;
        }
    }

    /** What a module may declare that it needs, with the extension that defines it, if any. */
    enum Capability {
        ADDRESSES(4, null),
        LINKAGE(5, null),
        KERNEL(6, null),
        VECTOR16(7, null),
        FLOAT64(10, null),
        INT64(11, null),
        INT64_ATOMICS(12, null),
        GROUPS(18, null),
        INT16(22, null),
        INT8(39, null),
        SUBGROUP_SHUFFLE_INTEL(5568, "SPV_INTEL_subgroups"),
        ATOMIC_FLOAT32_ADD_EXT(6033, "SPV_EXT_shader_atomic_float_add"),
        ATOMIC_FLOAT64_ADD_EXT(6034, "SPV_EXT_shader_atomic_float_add");

        final int number;
        final @Nullable String extension;

        Capability(int number, @Nullable String extension) {
            this.number = number;
            this.extension = extension;
        }
    }
}
