package dev.weft.backend.common.spirv;

import static dev.weft.backend.common.spirv.Spirv.*;

import dev.weft.backend.KernelFacts.GroupShape;
import dev.weft.internal.foreign.DataType;
import dev.weft.internal.foreign.DataType.Scalar;
import dev.weft.internal.foreign.ForeignSignature;
import dev.weft.internal.foreign.ForeignSignature.Parameter;
import dev.weft.internal.foreign.ForeignSignature.Passing;
import dev.weft.spi.KernelDescription.Feature;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds what the kernels of a module take and require. */
final class EntryPointReader {
    private final SpirvModule module;
    private final DataTypes types;
    private final Set<Integer> byValue;
    private final Set<Integer> unwritten;
    private final Map<Integer, String> names = new HashMap<>();
    private final Map<Integer, Instruction> pointers = new HashMap<>();
    private final Map<Integer, List<Instruction>> parameters = new HashMap<>();

    EntryPointReader(SpirvModule module) {
        this.module = module;
        byValue = module.decorated(DECORATION_FUNC_PARAM_ATTR, ATTRIBUTE_BY_VALUE);
        unwritten = module.decorated(DECORATION_FUNC_PARAM_ATTR, ATTRIBUTE_NO_WRITE);
        List<Instruction> latest = new ArrayList<>();
        for (Instruction instruction : module.instructions()) {
            switch (instruction.opcode()) {
                case OP_NAME -> names.put(instruction.operand(0), instruction.text(1));
                case OP_TYPE_POINTER, OP_TYPE_UNTYPED_POINTER -> pointers.put(instruction.operand(0), instruction);
                case OP_FUNCTION -> latest = parameters.computeIfAbsent(instruction.operand(1), _ -> new ArrayList<>());
                case OP_FUNCTION_PARAMETER -> latest.add(instruction);
                default -> {}
            }
        }
        types = new DataTypes(module, names);
    }

    List<ForeignSignature> read() {
        Set<Feature> features = features();
        return module.all(OP_ENTRY_POINT)
                .map(entry -> signature(entry.text(2), entry.operand(1), features))
                .toList();
    }

    private ForeignSignature signature(String name, int function, Set<Feature> features) {
        List<Instruction> own = parameters.getOrDefault(function, List.of());
        List<String> declared = declaredTypes(name, own.size());
        return new ForeignSignature(
                name,
                IntStream.range(0, own.size())
                        .mapToObj(index -> parameter(own.get(index), declared.get(index)))
                        .toList(),
                mode(function, MODE_LOCAL_SIZE)
                        .map(mode -> new GroupShape(mode.operand(2), mode.operand(3), mode.operand(4)))
                        .orElse(null),
                mode(function, MODE_SUBGROUP_SIZE).map(mode -> mode.operand(2)).orElse(0),
                features);
    }

    /** The Khronos translator can keep the source's types in a string, and does for ocloc. */
    private List<String> declaredTypes(String kernel, int count) {
        String prefix = "kernel_arg_type." + kernel + ".";
        return module.all(OP_STRING)
                .map(string -> string.text(1))
                .filter(text -> text.startsWith(prefix))
                .map(text -> List.of(text.substring(prefix.length()).split(",")))
                .filter(declared -> declared.size() == count)
                .findFirst()
                .orElse(Collections.nCopies(count, ""));
    }

    private Optional<Instruction> mode(int function, int wanted) {
        return module.all(OP_EXECUTION_MODE)
                .filter(mode -> mode.operand(0) == function && mode.operand(1) == wanted)
                .findFirst();
    }

    private Parameter parameter(Instruction declaration, String declared) {
        int id = declaration.operand(1);
        String name = names.getOrDefault(id, "");
        Instruction pointer = pointers.get(declaration.operand(0));
        if (pointer == null) {
            DataType type = types.of(declaration.operand(0));
            return new Parameter(name, type.isKnown() ? Passing.VALUE : Passing.UNSUPPORTED, type, declared);
        }
        Passing passing = switch (pointer.operand(1)) {
            case STORAGE_CROSS_WORKGROUP -> unwritten.contains(id) ? Passing.READ_ONLY_ARRAY : Passing.ARRAY;
            case STORAGE_UNIFORM_CONSTANT -> Passing.READ_ONLY_ARRAY;
            case STORAGE_WORKGROUP -> Passing.LOCAL;
            default -> byValue.contains(id) ? Passing.VALUE : Passing.UNSUPPORTED;
        };
        return new Parameter(name, passing, types.of(pointer.is(OP_TYPE_POINTER) ? pointer.operand(2) : 0), declared);
    }

    /** A driver builds the whole module for any of its kernels, so what one uses counts for all. */
    private Set<Feature> features() {
        Set<Feature> features = EnumSet.noneOf(Feature.class);
        module.all(OP_CAPABILITY).forEach(declaration -> {
            int capability = declaration.operand(0);
            if (capability == CAPABILITY_FLOAT64) {
                features.add(Feature.FP64);
            } else if (capability == CAPABILITY_INT64_ATOMICS) {
                features.add(Feature.INT64_ATOMICS);
            } else if (GROUP_CAPABILITIES.contains(capability)) {
                features.add(Feature.SUB_GROUPS);
            }
        });
        return features;
    }

    /** The types that a module declares, laid out as OpenCL C does. */
    private static final class DataTypes {
        private static final DataType UNKNOWN = DataType.unknown("void");

        private final Map<Integer, DataType> types = new HashMap<>();
        private final Map<Integer, Integer> constants = new HashMap<>();
        private final Set<Integer> packed;
        private final Map<Integer, String> names;

        /** A declaration refers only to earlier ones, so one pass will do. */
        DataTypes(SpirvModule module, Map<Integer, String> names) {
            this.names = names;
            packed = module.decorated(DECORATION_C_PACKED);
            for (Instruction declaration : module.instructions()) {
                if (declaration.is(OP_CONSTANT)) {
                    constants.put(declaration.operand(1), declaration.operand(2));
                } else if (declaration.opcode() >= OP_TYPE_INT && declaration.opcode() <= OP_TYPE_POINTER) {
                    types.put(declaration.operand(0), layOut(declaration));
                }
            }
        }

        DataType of(int id) {
            return types.getOrDefault(id, UNKNOWN);
        }

        private DataType layOut(Instruction declaration) {
            return switch (declaration.opcode()) {
                case OP_TYPE_INT, OP_TYPE_FLOAT -> number(declaration);
                case OP_TYPE_VECTOR -> of(declaration.operand(1)).vector(declaration.operand(2));
                case OP_TYPE_POINTER -> Scalar.LONG.type().named("pointer");
                case OP_TYPE_ARRAY ->
                    of(declaration.operand(1)).array(constants.getOrDefault(declaration.operand(2), 0));
                case OP_TYPE_STRUCT -> struct(declaration);
                default -> UNKNOWN;
            };
        }

        private static DataType number(Instruction declaration) {
            boolean isInteger = declaration.is(OP_TYPE_INT);
            return switch (declaration.operand(1)) {
                case 8 -> Scalar.CHAR.type();
                case 16 -> (isInteger ? Scalar.SHORT : Scalar.HALF).type();
                case 32 -> (isInteger ? Scalar.INT : Scalar.FLOAT).type();
                case 64 -> (isInteger ? Scalar.LONG : Scalar.DOUBLE).type();
                default -> UNKNOWN;
            };
        }

        /** Clang writes a union as a struct of just one of its members, and says so only in the name. */
        private DataType struct(Instruction declaration) {
            int id = declaration.operand(0);
            List<DataType> fields = IntStream.range(1, declaration.operandCount())
                    .mapToObj(index -> of(declaration.operand(index)))
                    .toList();
            DataType struct = DataType.struct("struct", fields, packed.contains(id));
            return names.getOrDefault(id, "").startsWith("union.")
                    ? DataType.opaqueStruct("union", struct.bytes(), struct.alignment())
                    : struct;
        }
    }
}
