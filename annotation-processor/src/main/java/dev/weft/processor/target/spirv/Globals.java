package dev.weft.processor.target.spirv;

import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.target.spirv.ModuleWriter.Decoration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** What all functions of a module share. Each thing is declared when first asked for. */
final class Globals {
    /** Of every array, so that it may be accessed by vectors or hold any record. */
    static final int ARRAY_ALIGNMENT = 16;

    private static final int IMPORTED = 1;

    final ModuleWriter module = new ModuleWriter();
    final Types types = new Types(module);

    private final Map<Input, Integer> inputs = new EnumMap<>(Input.class);
    private final Map<Setting, Integer> settings = new EnumMap<>(Setting.class);
    private final Map<Memory, Integer> arrays = new HashMap<>();
    private final Map<Routine, Integer> routines = new HashMap<>();
    private final Map<Dpas, Integer> imports = new HashMap<>();

    /** A built-in variable. */
    enum Input {
        NUM_WORKGROUPS(24, "NumWorkgroups"),
        WORKGROUP_ID(26, "WorkgroupId"),
        LOCAL_INVOCATION_ID(27, "LocalInvocationId"),
        SUBGROUP_MAX_SIZE(37, "SubgroupMaxSize");

        private final int number;
        private final String symbol;

        Input(int number, String name) {
            this.number = number;
            symbol = "__spirv_BuiltIn" + name;
        }
    }

    int input(Input input) {
        return inputs.computeIfAbsent(input, _ -> {
            int variable = variable(StorageClass.INPUT, typeOf(input), input.symbol);
            module.decorate(
                    variable, Decoration.LINKAGE_ATTRIBUTES, WordBuffer.join(WordBuffer.text(input.symbol), IMPORTED));
            module.decorate(variable, Decoration.CONSTANT);
            module.decorate(variable, Decoration.BUILT_IN, input.number);
            return variable;
        });
    }

    int typeOf(Input input) {
        return input == Input.SUBGROUP_MAX_SIZE ? types.of(Type.INT) : types.vector(Primitive.LONG, 3);
    }

    int[] inputsUsed() {
        return inputs.values().stream().mapToInt(Integer::intValue).toArray();
    }

    @SuppressWarnings("EnumOrdinal")
    int setting(Setting setting) {
        return settings.computeIfAbsent(setting, _ -> {
            int constant = module.declare(Opcode.SPEC_CONSTANT, types.of(Type.INT), setting.safeValue);
            module.decorate(constant, Decoration.SPEC_ID, setting.ordinal());
            return constant;
        });
    }

    /** The variable of a table, or of a local array of fixed length. */
    int array(Memory memory) {
        return arrays.computeIfAbsent(memory, _ -> {
            StorageClass storage = StorageClass.of(memory);
            boolean isTable = storage == StorageClass.UNIFORM_CONSTANT;
            int[] initialiser = isTable ? new int[] {contents(memory)} : new int[0];
            int variable = variable(storage, typeOf(memory), "weft." + Names.ascii(memory.name()), initialiser);
            module.decorate(variable, Decoration.ALIGNMENT, ARRAY_ALIGNMENT);
            if (isTable) {
                module.decorate(variable, Decoration.CONSTANT);
            }
            return variable;
        });
    }

    /** SPIR-V has no empty arrays. */
    int typeOf(Memory memory) {
        return types.array(memory.unit(), memory.declaredUnits());
    }

    private int contents(Memory table) {
        IntStream elements = table.contents().isEmpty()
                ? IntStream.of(types.constant(table.unit(), 0))
                : table.contents().stream().mapToInt(element -> types.constant(table.unit(), element.bits()));
        return module.declare(Opcode.CONSTANT_COMPOSITE, typeOf(table), elements.toArray());
    }

    private int variable(StorageClass storage, int type, String name, int... initialiser) {
        int variable = module.declare(
                Opcode.VARIABLE, types.pointer(storage, type), WordBuffer.join(storage.number, initialiser));
        module.name(variable, name);
        return variable;
    }

    /** Drivers link by name, so the prefix keeps a helper from being taken for one of their own functions. */
    int routine(Routine routine) {
        return routines.computeIfAbsent(routine, _ -> {
            int function = module.newId();
            module.name(function, "weft." + routines.size() + "." + Names.ascii(routine.name()));
            return function;
        });
    }

    /** Declares the driver's function. */
    int imported(Dpas dpas) {
        return imports.computeIfAbsent(dpas, _ -> {
            int[] parameters = dpas.parameters().stream().mapToInt(types::of).toArray();
            int result = parameters[parameters.length - 1];
            int function = module.newId();
            module.decorate(
                    function, Decoration.LINKAGE_ATTRIBUTES, WordBuffer.join(WordBuffer.text(dpas.symbol()), IMPORTED));
            WordBuffer declaration = new WordBuffer();
            declaration.add(Opcode.FUNCTION, result, function, 0, types.function(result, parameters));
            IntStream.of(parameters).forEach(type -> declaration.add(Opcode.FUNCTION_PARAMETER, type, module.newId()));
            declaration.add(Opcode.FUNCTION_END);
            module.addImport(declaration);
            return function;
        });
    }

    /** What is known only when a module is loaded. Each is a specialisation constant, whose id is its ordinal. */
    enum Setting {
        /** The axes that a launch lacks are then constants, so their arithmetic folds away. */
        RANK(3),
        /** 0 if the driver chooses. */
        SUB_GROUP_SIZE(0),
        /** 1 if the device adds to global memory in one instruction. */
        FLOAT_ADD(0),
        DOUBLE_ADD(0),
        /** 0 if the device rounds float division and square root loosely. */
        ROUNDS_DIVISION(1);

        /** Right for any launch on an Intel driver. */
        final int safeValue;

        Setting(int safeValue) {
            this.safeValue = safeValue;
        }
    }
}
