package dev.weft.backend.common.spirv;

import static dev.weft.backend.common.spirv.Spirv.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Makes a call of each arithmetic operation on doubles. Where they are emulated, Intel's compiler otherwise copies the
 * emulation into every place, and takes minutes over a logarithm and a cosine.
 */
final class DoubleOutliner {
    /** So few take it only seconds, and run faster in line. */
    private static final int MOST_IN_LINE = 16;

    private static final int DO_NOT_INLINE = 2;
    private static final int EXT_FMA = 26;

    private final int type;
    private final Map<Integer, Integer> functionsByOpcode = new HashMap<>();
    private final Map<Integer, Integer> signaturesByArity = new HashMap<>();
    private final List<Instruction> definitions = new ArrayList<>();
    private int bound;

    private DoubleOutliner(int type, int bound) {
        this.type = type;
        this.bound = bound;
    }

    static SpirvModule apply(SpirvModule module) {
        return module.all(OP_TYPE_FLOAT)
                .filter(declaration -> declaration.operand(1) == Double.SIZE)
                .findFirst()
                .map(declaration -> new DoubleOutliner(
                                declaration.operand(0), module.header().bound())
                        .outline(module, declaration))
                .orElse(module);
    }

    private SpirvModule outline(SpirvModule module, Instruction declaration) {
        if (module.instructions().stream().filter(this::isArithmetic).count() <= MOST_IN_LINE) {
            return module;
        }
        // A type may be declared only once, so those that the module has are reused, and moved up with the new ones.
        List<Instruction> edited = new ArrayList<>();
        for (Instruction old : module.instructions()) {
            if (old.is(OP_TYPE_FUNCTION) && Arrays.stream(old.operandsFrom(1)).allMatch(part -> part == type)) {
                signaturesByArity.put(old.operandCount() - 2, old.operand(0));
            } else {
                edited.add(isArithmetic(old) ? call(old) : old);
            }
        }
        signaturesByArity.forEach((arity, id) -> edited.add(
                edited.indexOf(declaration) + 1,
                instruction(
                        OP_TYPE_FUNCTION,
                        IntStream.rangeClosed(0, arity).map(_ -> type).toArray(),
                        id)));
        edited.addAll(definitions);
        return new SpirvModule(
                new SpirvModule.Header(
                        module.header().version(), module.header().generator(), bound),
                edited);
    }

    private boolean isArithmetic(Instruction old) {
        return (Set.of(OP_F_ADD, OP_F_SUB, OP_F_MUL, OP_F_DIV).contains(old.opcode())
                        || old.is(OP_EXT_INST, 3, EXT_FMA))
                && old.operand(0) == type;
    }

    private Instruction call(Instruction old) {
        int[] arguments = old.operandsFrom(old.is(OP_EXT_INST) ? 4 : 2);
        int function = functionsByOpcode.computeIfAbsent(old.opcode(), _ -> define(old, arguments.length));
        return instruction(OP_FUNCTION_CALL, arguments, type, old.operand(1), function);
    }

    private int define(Instruction model, int arity) {
        int function = bound++;
        int result = bound++;
        int signature = signaturesByArity.computeIfAbsent(arity, _ -> bound++);
        int[] parameters = IntStream.range(0, arity).map(_ -> bound++).toArray();
        definitions.add(new Instruction(OP_FUNCTION, type, function, DO_NOT_INLINE, signature));
        Arrays.stream(parameters).forEach(id -> definitions.add(new Instruction(OP_FUNCTION_PARAMETER, type, id)));
        definitions.add(new Instruction(OP_LABEL, bound++));
        definitions.add(
                model.is(OP_EXT_INST)
                        ? instruction(OP_EXT_INST, parameters, type, result, model.operand(2), EXT_FMA)
                        : instruction(model.opcode(), parameters, type, result));
        definitions.add(new Instruction(OP_RETURN_VALUE, result));
        definitions.add(new Instruction(OP_FUNCTION_END));
        return function;
    }

    private static Instruction instruction(int opcode, int[] last, int... first) {
        return new Instruction(
                opcode,
                IntStream.concat(Arrays.stream(first), Arrays.stream(last)).toArray());
    }
}
