package dev.weft.processor.target.opencl;

import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.Primitive;
import java.util.Set;
import java.util.regex.Pattern;

/** What things are called in OpenCL C. */
final class CNames {
    private static final Set<String> WORDS = Set.of("""
            asm auto bool break case char complex const constant continue default do double else enum extern false float \
            for generic global goto half if imaginary inline int kernel linux local long main pipe private quad \
            read_only read_write register restrict return short signed sizeof static struct switch true typedef typeof \
            uchar uint ulong uniform union unix unsigned ushort vec_step void volatile while write_only \
            barrier clz fabs fmod mul_hi popcount tgamma launch i386 printf""".split(" "));

    /** Macros, vector types, and the families of names that OpenCL, its vendors and the prelude use. */
    private static final Pattern FAMILIES = Pattern.compile(
            "[A-Z][A-Z0-9_]+|CLK?_.*|.*_t|[a-z]+(2|3|4|8|16)(x\\d+)?"
                    + "|(weft|cl|cles|clk|as|convert|atom|atomic|memory|kernel|pocl|intel|get)_.*|(sub|work)_group_(all|any|b|reduce|s[ch]).*");

    private CNames() {}

    static Names create() {
        return new Names(name -> WORDS.contains(name)
                || Op.mathMethod(name).isPresent()
                || (FAMILIES.matcher(name).matches() && !name.matches("[a-km-z]\\d+")));
    }

    /** No built-in function starts with a capital. */
    static String function(String name) {
        String ascii = Names.ascii(name);
        return Character.toUpperCase(ascii.charAt(0)) + ascii.substring(1);
    }

    static String type(Type type) {
        return switch (type) {
            case Type.Scalar _ -> type == Type.BOOLEAN ? "bool" : type.toString();
            case Type.Vector(Primitive element, int lanes) -> type(element) + lanes;
            case Type.Tile _ -> throw new IllegalArgumentException("tiles should have been expanded");
        };
    }

    static String type(Primitive element) {
        return switch (element) {
            case BOOLEAN -> "uchar";
            case BYTE -> "char";
            case CHAR -> "ushort";
            default -> element.keyword();
        };
    }

    static String space(Memory memory) {
        return switch (memory.space()) {
            case GLOBAL -> "global";
            case LOCAL, AGREED -> "local";
            case PRIVATE -> "private";
            case CONSTANT -> "constant";
        };
    }
}
