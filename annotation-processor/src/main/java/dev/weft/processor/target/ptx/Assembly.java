package dev.weft.processor.target.ptx;

import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Position;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** The text of one function, and its virtual registers. An operand is a register's name or an immediate. */
final class Assembly {
    private final StringBuilder text = new StringBuilder();
    private final Names names = new Names(_ -> false);
    private final Map<Type, Integer> temporaries = new LinkedHashMap<>();
    private final Map<Variable, String> variables = new LinkedHashMap<>();
    private final ToIntFunction<String> fileNumbers;
    private int halves;
    private String location = "";
    private String shownLocation = "";

    Assembly(ToIntFunction<String> fileNumbers) {
        this.fileNumbers = fileNumbers;
    }

    /** For instructions that only move bits. */
    static String bits(Type type) {
        return type == Type.BOOLEAN ? ".pred" : (type.isFloating() ? ".f" : ".b") + type.bits();
    }

    /** For arithmetic. */
    static String signed(Type type) {
        return type.isInteger() ? ".s" + type.bits() : bits(type);
    }

    String temporary(Type type) {
        return prefix(type) + (temporaries.merge(type, 1, Integer::sum) - 1);
    }

    /** A register of 16 bits. */
    String half() {
        return "%h" + halves++;
    }

    private static String prefix(Type type) {
        return switch (type.primitive()) {
            case BOOLEAN -> "%p";
            case INT -> "%r";
            case LONG -> "%rd";
            case FLOAT -> "%f";
            default -> "%fd";
        };
    }

    String register(Variable variable) {
        return variables.computeIfAbsent(variable, _ -> fresh(variable.name()));
    }

    /** A name that none of PTX's own can be. */
    String fresh(String wanted) {
        return "$" + names.fresh(wanted);
    }

    void place(String label) {
        text.append(label).append(":\n");
    }

    /** Says what line the next instructions are from. */
    void locate(Position position) {
        location = "\t.loc " + fileNumbers.applyAsInt(position.file()) + " " + position.line() + " 0\n";
    }

    /** Runs what may locate other lines, and comes back to this one. */
    void aside(Runnable emitter) {
        String before = location;
        emitter.run();
        location = before;
    }

    void emit(String instruction, String... operands) {
        if (!location.equals(shownLocation)) {
            text.append(location);
            shownLocation = location;
        }
        text.append('\t').append(instruction).append(operands.length == 0 ? "" : " ");
        text.append(String.join(", ", operands)).append(";\n");
    }

    /** Emits an instruction whose first operand is its result, and returns that. */
    String compute(String result, String instruction, String... operands) {
        emit(instruction, result, String.join(", ", operands));
        return result;
    }

    String compute(Type type, String instruction, String... operands) {
        return compute(temporary(type), instruction, operands);
    }

    /** Has the producer put a number in a register, and leaves the value that it stands for in {@code result}. */
    String fromNumber(String result, Type type, Consumer<String> producer) {
        String number = type == Type.BOOLEAN ? temporary(Type.INT) : result;
        producer.accept(number);
        return type == Type.BOOLEAN ? compute(result, "setp.ne.s32", number, "0") : result;
    }

    /**
     * An address that is so many elements further on. Shared memory has addresses of 32 bits. The assembler makes fewer
     * instructions of these two steps than of one {@code mad}.
     */
    String advance(Memory memory, String start, String index, Type indexType, int bytes) {
        Type type = memory.space().isLocal() ? Type.INT : Type.LONG;
        String distance = indexType.equals(type)
                ? compute(type, "shl" + bits(type), index, "" + Integer.numberOfTrailingZeros(bytes))
                : compute(type, "mul.wide.s32", index, "" + bytes);
        return compute(type, "add" + signed(type), start, distance);
    }

    /** In braces, after the declarations of its registers and any others. */
    String body(List<String> declarations) {
        StringBuilder body = new StringBuilder("{\n");
        declarations.forEach(declaration -> body.append("\t" + declaration + ";\n"));
        if (halves > 0) {
            body.append("\t.reg .b16 %h<" + halves + ">;\n");
        }
        temporaries.forEach(
                (type, count) -> body.append("\t.reg " + bits(type) + " " + prefix(type) + "<" + count + ">;\n"));
        variables.keySet().stream()
                .collect(Collectors.groupingBy(
                        Variable::type, LinkedHashMap::new, Collectors.mapping(this::register, Collectors.toList())))
                .forEach((type, all) -> all.stream()
                        .gather(Gatherers.windowFixed(12))
                        .forEach(row -> body.append("\t.reg " + bits(type) + " " + String.join(", ", row) + ";\n")));
        return body.append('\n').append(text).append("}\n").toString();
    }
}
