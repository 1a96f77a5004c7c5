package dev.weft.backend.common.spirv;

import static dev.weft.backend.common.spirv.Spirv.*;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.weft.UnsupportedKernelException;
import dev.weft.backend.CompiledKernel;
import dev.weft.internal.kernel.DescribedKernel;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/** Fits a kernel's SPIR-V to a driver and a launch, as {@code docs/formats.md} describes. */
public final class SpirvCode {
    /** For {@link CompiledKernel#code} and {@link CompiledKernel#entryPoint}. */
    public static final String TARGET = "spir-v";

    private SpirvCode() {}

    /** The module to give to the driver. One from elsewhere only gets its sub-group size. */
    public static byte[] prepare(
            CompiledKernel kernel, int rank, OptionalInt subGroupSize, Set<SpirvFeature> features) {
        if (DescribedKernel.foreignOf(kernel.facts()) instanceof SpirvModule foreign) {
            return (subGroupSize.isPresent() && features.contains(SpirvFeature.SUB_GROUPS)
                            ? foreign.withSubGroupSize(kernel.entryPoint(TARGET), subGroupSize.getAsInt())
                            : foreign)
                    .toBytes();
        }
        byte[] code = kernel.code(TARGET);
        try {
            return prepare(SpirvModule.read(code), kernel.entryPoint(TARGET), rank, subGroupSize, features);
        } catch (IllegalArgumentException e) {
            throw new UnsupportedKernelException(
                    "The SPIR-V of " + kernel.facts().name() + " cannot be used, because " + e.getMessage()
                            + ". Keep the files under META-INF/weft as they are when repackaging classes.");
        }
    }

    /** As the other, for a module that the processor wrote. */
    public static byte[] prepare(
            SpirvModule stored, String entryPoint, int rank, OptionalInt subGroupSize, Set<SpirvFeature> features) {
        boolean subGroups = features.contains(SpirvFeature.SUB_GROUPS);
        boolean floatAdd = features.contains(SpirvFeature.FLOAT_ADD);
        boolean doubleAdd = features.contains(SpirvFeature.DOUBLE_ADD);
        boolean rounds = features.contains(SpirvFeature.ROUNDED_DIVISION);
        int lanes = subGroups ? subGroupSize.orElse(0) : 1;
        SpirvModule module = frozen(stored, List.of(rank, lanes, floatAdd ? 1 : 0, doubleAdd ? 1 : 0, rounds ? 1 : 0));
        if (!subGroups) {
            module = withSingleLanes(module);
        } else if (subGroupSize.isPresent()) {
            module = module.withSubGroupSize(entryPoint, subGroupSize.getAsInt());
        }
        if (!floatAdd) {
            module = withoutAtomicAdd(module, Float.SIZE, CAPABILITY_ATOMIC_FLOAT32_ADD);
        }
        if (!doubleAdd) {
            module = withoutAtomicAdd(module, Double.SIZE, CAPABILITY_ATOMIC_FLOAT64_ADD);
        }
        if (module.all(OP_ATOMIC_F_ADD_EXT).findAny().isEmpty()) {
            module = withoutExtension(module, "SPV_EXT_shader_atomic_float_add");
        }
        if (!features.contains(SpirvFeature.NO_WRAP)) {
            module = withoutExtension(module, "SPV_KHR_no_integer_wrap_decoration")
                    .without(instruction -> instruction.is(OP_DECORATE, 1, DECORATION_NO_SIGNED_WRAP));
        }
        return (features.contains(SpirvFeature.EMULATED_FP64) ? DoubleOutliner.apply(module) : module).toBytes();
    }

    /** Makes plain constants of the specialisation constants, which not every driver can set. */
    private static SpirvModule frozen(SpirvModule module, List<Integer> valuesBySpecId) {
        Map<Integer, Integer> values = module.all(OP_DECORATE)
                .filter(decoration -> decoration.operand(1) == DECORATION_SPEC_ID)
                .filter(decoration -> decoration.operand(2) < valuesBySpecId.size())
                .collect(toMap(decoration -> decoration.operand(0), id -> valuesBySpecId.get(id.operand(2))));
        return module.without(instruction -> instruction.is(OP_DECORATE, 1, DECORATION_SPEC_ID))
                .rewrite(old -> old.is(OP_SPEC_CONSTANT)
                        ? new Instruction(
                                OP_CONSTANT,
                                old.operand(0),
                                old.operand(1),
                                values.getOrDefault(old.operand(1), old.operand(2)))
                        : old);
    }

    /** A lone lane waits for nobody, and its shuffles and sums give it its own value. */
    private static SpirvModule withSingleLanes(SpirvModule module) {
        Set<Integer> subGroupScope = module.all(OP_CONSTANT)
                .filter(constant -> constant.operand(2) == SCOPE_SUBGROUP)
                .map(constant -> constant.operand(1))
                .collect(toSet());
        return withoutExtension(module, "SPV_INTEL_subgroups")
                .without(old -> old.is(OP_CAPABILITY, 0, CAPABILITY_SUBGROUP_SHUFFLE_INTEL)
                        || old.is(OP_CAPABILITY, 0, CAPABILITY_GROUPS)
                        || (old.is(OP_CONTROL_BARRIER) && subGroupScope.contains(old.operand(0))))
                .rewrite(old -> switch (old.opcode()) {
                    case OP_SUBGROUP_SHUFFLE_INTEL -> onItself(OP_BITWISE_OR, old, 2);
                    case OP_GROUP_I_ADD -> onItself(OP_BITWISE_OR, old, 4);
                    default -> old;
                });
    }

    /** The constant that guards the instruction is 0 by now, so what takes its place never runs. */
    private static SpirvModule withoutAtomicAdd(SpirvModule module, int bits, int capability) {
        Set<Integer> type = module.all(OP_TYPE_FLOAT)
                .filter(declaration -> declaration.operand(1) == bits)
                .map(declaration -> declaration.operand(0))
                .collect(toSet());
        return module.without(old -> old.is(OP_CAPABILITY, 0, capability))
                .rewrite(old -> old.is(OP_ATOMIC_F_ADD_EXT) && type.contains(old.operand(0))
                        ? onItself(OP_F_ADD, old, 5)
                        : old);
    }

    /** An instruction with the result of another, and one of its operands twice. */
    private static Instruction onItself(int opcode, Instruction old, int operand) {
        return new Instruction(opcode, old.operand(0), old.operand(1), old.operand(operand), old.operand(operand));
    }

    private static SpirvModule withoutExtension(SpirvModule module, String name) {
        return module.without(old -> old.is(OP_EXTENSION) && old.text(0).equals(name));
    }
}
