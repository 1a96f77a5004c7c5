package dev.weft.processor.target.spirv;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelAbi;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.target.spirv.Globals.Input;
import dev.weft.processor.target.spirv.ModuleWriter.Decoration;

/** The struct that describes a launch. With the built-in variables, it answers where an item is. */
final class LaunchParameter {
    private static final int BY_VALUE = 2;

    private final Globals globals;
    private final Types types;
    private final Code code;
    private final int pointer;

    /** Adds it to the function's parameters. */
    LaunchParameter(Globals globals, Code code) {
        this.globals = globals;
        this.types = globals.types;
        this.code = code;
        int[] fields = KernelAbi.LAUNCH.stream()
                .mapToInt(field -> field.answers().is(Builtin.Trait.PER_AXIS)
                        ? types.array(Primitive.LONG, 3)
                        : types.of(Type.LONG))
                .toArray();
        pointer = code.parameter(types.pointer(StorageClass.FUNCTION, types.struct(fields)), "launch");
    }

    /** A kernel is given the struct itself; its routines get a pointer to that. */
    void passByValue() {
        globals.module.decorate(pointer, Decoration.FUNC_PARAM_ATTR, BY_VALUE);
        globals.module.decorate(pointer, Decoration.ALIGNMENT, Long.BYTES);
    }

    int pointer() {
        return pointer;
    }

    int answer(Expr.Query query) {
        int axis = query.axis();
        return switch (query.builtin()) {
            case RANGE_SIZE_ON_AXIS, GROUP_SIZE_ON_AXIS -> onAxis(query, field(query.builtin(), types.ofLong(axis)), 1);
            case GROUP_COUNT_ON_AXIS -> onAxis(query, component(Input.NUM_WORKGROUPS, axis), 1);
            case GROUP_ON_AXIS -> onAxis(query, component(Input.WORKGROUP_ID, axis), 0);
            case LOCAL_ON_AXIS, LOCAL_INDEX -> onAxis(query, component(Input.LOCAL_INVOCATION_ID, axis), 0);
            case SUB_GROUP_SIZE -> subGroupSize();
            default -> field(query.builtin());
        };
    }

    private int onAxis(Expr.Query query, int word, int beyondRank) {
        int type = types.of(query.type());
        int value = query.type() == Type.INT ? code.value(Opcode.U_CONVERT, type, word) : word;
        if (query.axis() == 0) {
            return value;
        }
        int launched = code.value(
                Opcode.S_LESS_THAN,
                types.of(Type.BOOLEAN),
                types.ofInt(query.axis()),
                globals.setting(Globals.Setting.RANK));
        return code.value(
                Opcode.SELECT,
                type,
                launched,
                value,
                types.constant(query.type().primitive(), beyondRank));
    }

    private int subGroupSize() {
        int type = types.of(Type.INT);
        int required = globals.setting(Globals.Setting.SUB_GROUP_SIZE);
        int isKnown = code.value(Opcode.I_NOT_EQUAL, types.of(Type.BOOLEAN), required, types.ofInt(0));
        int chosen = code.load(type, globals.input(Input.SUBGROUP_MAX_SIZE), Integer.BYTES);
        return code.value(Opcode.SELECT, type, isKnown, required, chosen);
    }

    private int field(Builtin builtin, int... axis) {
        int word = types.of(Type.LONG);
        int place = code.value(
                Opcode.IN_BOUNDS_PTR_ACCESS_CHAIN,
                types.pointer(StorageClass.FUNCTION, word),
                WordBuffer.join(
                        new int[] {
                            pointer, types.ofLong(0), types.ofInt(KernelAbi.LAUNCH.indexOf(KernelAbi.fieldFor(builtin)))
                        },
                        axis));
        return code.load(word, place, Long.BYTES);
    }

    private int component(Input input, int axis) {
        int vector = code.load(globals.typeOf(input), globals.input(input), 4 * Long.BYTES);
        return code.value(Opcode.COMPOSITE_EXTRACT, types.of(Type.LONG), vector, axis);
    }
}
