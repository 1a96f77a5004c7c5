package dev.weft.processor.target.spirv;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.target.spirv.ModuleWriter.Decoration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Finds the elements of the memories that one function uses. */
final class Pointers {
    private static final int WHOLE_VARIABLE = 0;
    private static final int NO_ALIAS = 4;

    private final Globals globals;
    private final Types types;
    private final Code code;

    /** For each parameter and table, a pointer to its first unit. */
    private final Map<Memory, Integer> starts = new HashMap<>();

    /** For each other memory, its variable. */
    private final Map<Memory, Integer> arrays = new HashMap<>();

    Pointers(Globals globals, Code code) {
        this.globals = globals;
        this.types = globals.types;
        this.code = code;
    }

    void addParameter(Memory memory) {
        starts.put(memory, code.parameter(typeOf(memory, memory.unit()), Names.ascii(memory.name())));
    }

    /** Promises of a parameter what C's {@code restrict} does. */
    void restrict(Memory memory) {
        globals.module.decorate(start(memory), Decoration.FUNC_PARAM_ATTR, NO_ALIAS);
    }

    /** A local argument is aligned as its type is. */
    void addLocalParameter(Memory memory) {
        int type = types.pointer(StorageClass.WORKGROUP, types.vector(Primitive.INT, 4));
        int storage = code.parameter(type, Names.ascii(memory.name()));
        starts.put(memory, code.value(Opcode.BITCAST, typeOf(memory, memory.unit()), storage));
    }

    int start(Memory memory) {
        return Objects.requireNonNull(starts.get(memory), memory.name());
    }

    /** Makes index 0 of a parameter be so many units into its buffer. */
    void advance(Memory memory, int offset) {
        starts.put(memory, element(memory, memory.unit(), offset));
    }

    /** Sets aside any memory that is not a parameter. */
    void declare(Memory memory) {
        if (memory.space() == Memory.Space.CONSTANT) {
            // Indexed as a whole array, some tables make the compiler of Intel's GPU driver 22.43 end the process.
            int zero = types.ofLong(0);
            int type = typeOf(memory, memory.unit());
            starts.put(memory, code.value(Opcode.IN_BOUNDS_PTR_ACCESS_CHAIN, type, globals.array(memory), zero, zero));
        } else if (!starts.containsKey(memory)) {
            arrays.put(memory, memory.space() == Memory.Space.PRIVATE ? privateArray(memory) : globals.array(memory));
        }
    }

    /**
     * Marks its lifetime, as C compilers do. Without that, the vectoriser of Intel's CPU runtime 2026.2 drops the stores
     * that clear an array.
     */
    private int privateArray(Memory memory) {
        int array = code.variable(globals.typeOf(memory), Names.ascii(memory.name()));
        int alignment = memory.holdsRecords() ? Globals.ARRAY_ALIGNMENT : memory.elementBytes();
        globals.module.decorate(array, Decoration.ALIGNMENT, alignment);
        code.effect(Opcode.LIFETIME_START, array, WHOLE_VARIABLE);
        return array;
    }

    /** Given its index, as a {@code long}. */
    int element(Address address, int index) {
        Memory memory = address.memory();
        return address.width() == 1
                ? element(memory, address.element(), index)
                : code.value(Opcode.BITCAST, typeOf(memory, address.element()), element(memory, memory.unit(), index));
    }

    /** The {@code index}th element, a {@code long}, of the memory seen as an array of some type. */
    private int element(Memory memory, Primitive element, int index) {
        int type = typeOf(memory, element);
        Integer array = arrays.get(memory);
        int start = array != null ? array : start(memory);
        if (type != typeOf(memory, memory.unit())) {
            start = code.value(Opcode.BITCAST, type, start);
        } else if (array != null) {
            return code.value(Opcode.IN_BOUNDS_PTR_ACCESS_CHAIN, type, array, types.ofLong(0), index);
        }
        return code.value(Opcode.IN_BOUNDS_PTR_ACCESS_CHAIN, type, start, index);
    }

    int load(Primitive element, int pointer) {
        return widened(element, code.load(types.stored(element), pointer, element.bytes()));
    }

    /** The value of an element as it is stored. */
    int widened(Primitive element, int stored) {
        int result = types.of(Type.of(element));
        return switch (element) {
            case BOOLEAN -> code.value(Opcode.I_NOT_EQUAL, result, stored, types.constant(element, 0));
            case BYTE, SHORT -> code.value(Opcode.S_CONVERT, result, stored);
            case CHAR -> code.value(Opcode.U_CONVERT, result, stored);
            default -> stored;
        };
    }

    void store(Primitive element, int pointer, int value) {
        code.store(pointer, narrowed(element, value), element.bytes());
    }

    /** The element that stores a value. */
    int narrowed(Primitive element, int value) {
        int type = types.stored(element);
        return switch (element) {
            case BOOLEAN ->
                code.value(Opcode.SELECT, type, value, types.constant(element, 1), types.constant(element, 0));
            case BYTE, SHORT, CHAR -> code.value(Opcode.U_CONVERT, type, value);
            default -> value;
        };
    }

    private int typeOf(Memory memory, Primitive element) {
        return types.pointer(StorageClass.of(memory), types.stored(element));
    }
}
