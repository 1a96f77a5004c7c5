package dev.weft.processor.target.spirv;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.target.spirv.ModuleWriter.Capability;
import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntSupplier;

/** The ids of types and constants. Each is declared once, when first asked for, with the capability that it needs. */
final class Types {
    private final ModuleWriter module;

    /** By their instructions' words, which a buffer compares by content. */
    private final Map<IntBuffer, Integer> declared = new HashMap<>();

    Types(ModuleWriter module) {
        this.module = module;
    }

    int of(Type type) {
        return switch (type) {
            case Type.Scalar _ -> type == Type.BOOLEAN ? type(Opcode.TYPE_BOOL) : stored(type.primitive());
            case Type.Vector vector ->
                vector.lanes() == 1 ? stored(vector.primitive()) : vector(vector.primitive(), vector.lanes());
            case Type.Tile _ -> throw new IllegalArgumentException("tiles should have been expanded");
        };
    }

    /** An element of memory, where a boolean is a byte. Integers have no sign: operations do. */
    int stored(Primitive element) {
        switch (element) {
            case BOOLEAN, BYTE -> module.require(Capability.INT8);
            case SHORT, CHAR -> module.require(Capability.INT16);
            case LONG -> module.require(Capability.INT64);
            case DOUBLE -> module.require(Capability.FLOAT64);
            case INT, FLOAT -> {}
        }
        int bits = element.bytes() * Byte.SIZE;
        return element == Primitive.FLOAT || element == Primitive.DOUBLE
                ? type(Opcode.TYPE_FLOAT, bits)
                : type(Opcode.TYPE_INT, bits, 0);
    }

    int nothing() {
        return type(Opcode.TYPE_VOID);
    }

    int vector(Primitive element, int lanes) {
        if (lanes > 4) {
            module.require(Capability.VECTOR16);
        }
        return type(Opcode.TYPE_VECTOR, stored(element), lanes);
    }

    int array(Primitive element, long length) {
        return type(Opcode.TYPE_ARRAY, stored(element), ofLong(length));
    }

    int struct(int... members) {
        return type(Opcode.TYPE_STRUCT, members);
    }

    int pointer(StorageClass storage, int target) {
        return type(Opcode.TYPE_POINTER, storage.number, target);
    }

    int function(int result, int... parameters) {
        return type(Opcode.TYPE_FUNCTION, WordBuffer.join(result, parameters));
    }

    int constant(Expr.Constant constant) {
        return constant.type() == Type.BOOLEAN
                ? value(constant.bits() != 0 ? Opcode.CONSTANT_TRUE : Opcode.CONSTANT_FALSE, of(Type.BOOLEAN))
                : constant(constant.type().primitive(), constant.bits());
    }

    /** An element of memory that has these low bits. */
    int constant(Primitive element, long bits) {
        int type = stored(element);
        return element.bytes() == Long.BYTES
                ? value(Opcode.CONSTANT, type, (int) bits, (int) (bits >>> Integer.SIZE))
                : value(Opcode.CONSTANT, type, (int) (bits & ((1L << (element.bytes() * Byte.SIZE)) - 1)));
    }

    int ofInt(int value) {
        return constant(Primitive.INT, value);
    }

    int ofLong(long value) {
        return constant(Primitive.LONG, value);
    }

    int undefined(int type) {
        return value(Opcode.UNDEF, type);
    }

    private int type(Opcode opcode, int... operands) {
        return once(opcode, operands, () -> module.declareType(opcode, operands));
    }

    private int value(Opcode opcode, int type, int... operands) {
        return once(opcode, WordBuffer.join(type, operands), () -> module.declare(opcode, type, operands));
    }

    private int once(Opcode opcode, int[] operands, IntSupplier declaration) {
        return declared.computeIfAbsent(
                IntBuffer.wrap(WordBuffer.join(opcode.number, operands)), _ -> declaration.getAsInt());
    }
}
