package dev.weft.processor.target.ptx;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelAbi;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.target.TensorMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A kernel's parameters and memories, and the instructions that bring them into registers. */
final class Entry {
    /** The host's copy of the fault buffer. */
    static final Memory ECHO = Memory.of("echo", Memory.Space.GLOBAL, Primitive.LONG, Exprs.ofLong(0));

    /** The shared memory that a launch sizes. */
    static final String DYNAMIC = "dynamic";

    /** The parameter that has the tensor maps, and then their forms. */
    static final String MAPS = "maps";

    /** The most that may be declared with a size. */
    private static final int STATIC_BYTES = 48 * 1024;

    /** A setting: the back end may replace it, comment and all, with another number. */
    private static final String RANK = "/*WEFT_RANK*/3";

    /** The words of the last parameter: the first group and the count of groups, on each axis, and the echo's address. */
    private static final int GRID_ORIGIN = 0;

    private static final int GRID_COUNT = 3;
    private static final int GRID_ECHO = 6;

    private final KernelIr kernel;
    private final Assembly code;
    private final PtxFunction function;
    private final Function<Memory, String> symbols;
    private final List<String> parameters = new ArrayList<>();
    private final List<String> declarations = new ArrayList<>();

    /** The operand that reads each word, buffer and local array from the parameters. */
    private final Map<Object, String> places = new HashMap<>();

    Entry(KernelIr kernel, PtxFunction function, Function<Memory, String> symbols) {
        this.kernel = kernel;
        this.function = function;
        this.symbols = symbols;
        code = function.code;
        kernel.abi().slots(kernel, true).forEach(this::declare);
        parameters.add(".param .align 8 .b8 grid[" + (GRID_ECHO + 1) * Long.BYTES + "]");
        places.put(ECHO, word("grid", GRID_ECHO));
        int maps = TensorMap.allIn(kernel.body()).size();
        if (maps > 0) {
            int bytes =
                    Math.ceilDiv(maps * (TensorMap.BYTES + Integer.BYTES), TensorMap.ALIGNMENT) * TensorMap.ALIGNMENT;
            parameters.add(".param .align " + TensorMap.ALIGNMENT + " .b8 " + MAPS + "[" + bytes + "]");
        }
    }

    List<String> parameters() {
        return parameters;
    }

    List<String> declarations() {
        return declarations;
    }

    private void declare(KernelAbi.Slot slot) {
        if (slot instanceof KernelAbi.Struct(List<KernelAbi.Slot> members)) {
            int next = 0;
            for (KernelAbi.Field field : KernelAbi.LAUNCH) {
                for (int axis = 0; axis < (field.answers().is(Builtin.Trait.PER_AXIS) ? 3 : 1); axis++) {
                    places.put(field.answers().on(axis), word("launch", next++));
                }
            }
            for (KernelAbi.Slot member : members) {
                places.put(content(member), word("launch", next++));
            }
            parameters.add(".param .align 8 .b8 launch[" + next * Long.BYTES + "]");
        } else {
            String name = slot.token().replace(".", "");
            places.put(content(slot), word(name, 0));
            parameters.add(".param .u64 " + name);
        }
    }

    private static Object content(KernelAbi.Slot slot) {
        return switch (slot) {
            case KernelAbi.Buffer buffer -> buffer.memory();
            case KernelAbi.Local local -> local.memory();
            case KernelAbi.Word word -> word.variable();
            case KernelAbi.Struct _ -> throw new IllegalArgumentException("structs do not nest");
        };
    }

    private static String word(String parameter, int index) {
        return "[" + parameter + (index == 0 ? "" : "+" + index * Long.BYTES) + "]";
    }

    /** Loads what the kernel and its routines use. The assembler moves each load to where it is needed. */
    void prologue() {
        List<Stmt> all = Routine.withCallees(kernel.body());
        Set<Variable> read = Stmts.walk(kernel.body()).flatMap(Stmts::reads).collect(Collectors.toSet());
        kernel.words().stream()
                .filter(read::contains)
                .forEach(word ->
                        code.compute(code.register(word), "ld.param" + Assembly.bits(word.type()), place(word)));
        Stmts.expressions(all)
                .filter(Expr.Query.class::isInstance)
                .map(Expr.Query.class::cast)
                .distinct()
                .forEach(query -> function.bind(query, answer(query)));
        MemoryUse.all(all).forEach(memory -> function.bind(memory, start(memory)));
    }

    private String place(Object content) {
        return Objects.requireNonNull(places.get(content), () -> content + " is not passed");
    }

    private String load(Type type, String place) {
        return code.compute(type, "ld.param" + Assembly.bits(type), place);
    }

    /** The axes that a launch lacks are constants, so their arithmetic folds away. */
    private String answer(Expr.Query query) {
        Builtin builtin = query.builtin();
        int axis = query.axis();
        String value = switch (builtin) {
            case LOCAL_ON_AXIS, LOCAL_INDEX -> special("%tid", axis);
            case GROUP_COUNT_ON_AXIS -> load(Type.LONG, word("grid", GRID_COUNT + axis));
            case GROUP_ON_AXIS -> group(axis);
            default -> load(query.type(), place(query));
        };
        if (axis == 0) {
            return value;
        }
        String absent = builtin.is(Builtin.Trait.KNOWN_AT_LAUNCH) ? "1" : "0";
        String isThere = code.compute(Type.BOOLEAN, "setp.gt.s32", RANK, "" + axis);
        return code.compute(query.type(), "selp" + Assembly.bits(query.type()), value, absent, isThere);
    }

    /** A twin's coordinates fit an {@code int}, so one grid holds all of its x axis. */
    private String group(int axis) {
        String inGrid = code.compute(Type.LONG, "cvt.u64.u32", special("%ctaid", axis));
        return kernel.isTwin() && axis == 0
                ? inGrid
                : code.compute(Type.LONG, "add.s64", inGrid, load(Type.LONG, word("grid", GRID_ORIGIN + axis)));
    }

    private String special(String vector, int axis) {
        return code.compute(Type.INT, "mov.u32", vector + "." + "xyz".charAt(axis));
    }

    private String start(Memory memory) {
        return switch (memory.space()) {
            case GLOBAL -> {
                String buffer = code.compute(Type.LONG, "cvta.to.global.u64", load(Type.LONG, place(memory)));
                yield kernel.arrays().stream()
                        .filter(array -> array.memory().equals(memory))
                        .map(array -> code.advance(
                                memory,
                                buffer,
                                load(Type.LONG, place(array.offset())),
                                Type.LONG,
                                memory.unit().bytes()))
                        .findAny()
                        .orElse(buffer);
            }
            case LOCAL, AGREED -> shared(memory);
            case PRIVATE -> code.compute(Type.LONG, "mov.u64", declared(memory));
            case CONSTANT -> code.compute(Type.LONG, "mov.u64", symbols.apply(memory));
        };
    }

    /** Arrays of fixed length that are too large to declare come first in the dynamic memory. */
    private String shared(Memory array) {
        List<Memory> fixed = kernel.abi().localArrays().stream()
                .filter(Memory::hasFixedLength)
                .toList();
        if (array.hasFixedLength() && bytes(fixed) <= STATIC_BYTES) {
            return code.compute(Type.INT, "mov.u32", declared(array));
        }
        // No device has room for more, so a launch is refused before the offset could wrap.
        String offset = array.hasFixedLength()
                ? "" + (int) bytes(fixed.subList(0, fixed.indexOf(array)))
                : load(Type.INT, place(array));
        return code.compute(Type.INT, "add.s32", code.compute(Type.INT, "mov.u32", DYNAMIC), offset);
    }

    private String declared(Memory array) {
        declarations.add(
                Operations.space(array) + " .align 16 .b8 " + symbols.apply(array) + "[" + bytes(List.of(array)) + "]");
        return symbols.apply(array);
    }

    /** Each has at least one element, and is rounded up to 16 bytes. */
    static long bytes(List<Memory> arrays) {
        return arrays.stream()
                .mapToLong(array -> Math.ceilDiv(Math.max(1, array.fixedLength()) * array.elementBytes(), 16) * 16)
                .sum();
    }
}
