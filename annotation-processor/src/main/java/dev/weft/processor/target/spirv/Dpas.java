package dev.weft.processor.target.spirv;

import dev.weft.processor.ir.Instruction;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.ArrayClass;
import dev.weft.processor.model.Primitive;
import java.util.ArrayList;
import java.util.List;

/**
 * One of the functions of {@code cl_intel_subgroup_matrix_multiply_accumulate}. It is imported by its mangled name, since
 * older drivers have no instruction of SPIR-V for it. Its operands are a word of the left factor for each row,
 * the words of the right, and the sums.
 */
record Dpas(ArrayClass.Content factors, int lanes, int rows) implements Instruction {
    /** Of the right factor, in each lane. */
    static final int WORDS = 8;

    /** The element type and the length of each of its parameters. The result is like the last. */
    List<Type.Vector> parameters() {
        return List.of(
                new Type.Vector(lanes == WORDS ? Primitive.INT : Primitive.SHORT, rows),
                new Type.Vector(Primitive.INT, WORDS),
                new Type.Vector(factors == ArrayClass.Content.BYTE ? Primitive.INT : Primitive.FLOAT, rows));
    }

    String symbol() {
        String name = "intel_sub_group_"
                + switch (factors) {
                    case HALF -> "f16_f16_matrix_mad_k16";
                    case BFLOAT16 -> "bf16_bf16_matrix_mad_k16";
                    default -> "i8_i8_matrix_mad_k32";
                };
        StringBuilder mangled = new StringBuilder("_Z" + name.length() + name);
        List<Type.Vector> seen = new ArrayList<>();
        for (Type.Vector type : parameters()) {
            char letter = type.primitive().keyword().charAt(0);
            int earlier = seen.indexOf(type);
            if (type.lanes() == 1) {
                mangled.append(letter);
            } else if (earlier >= 0) {
                mangled.append(earlier == 0 ? "S_" : "S0_");
            } else {
                mangled.append("Dv" + type.lanes() + "_" + letter);
                seen.add(type);
            }
        }
        return mangled.toString();
    }
}
