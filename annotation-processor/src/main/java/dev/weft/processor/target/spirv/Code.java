package dev.weft.processor.target.spirv;

import static dev.weft.processor.target.spirv.WordBuffer.join;

import java.util.HashSet;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** The instructions of one function, in blocks. A block that nothing jumps to is never started. */
final class Code {
    private static final int ALIGNED = 2;
    private static final int NO_BLOCK = 0;

    private final ModuleWriter module;
    private final Types types;
    private final WordBuffer parameters = new WordBuffer();
    private final IntStream.Builder parameterTypes = IntStream.builder();
    private final WordBuffer variables = new WordBuffer();
    private final WordBuffer body = new WordBuffer();
    private final Set<Integer> jumpedTo = new HashSet<>();
    private final int entry;
    private int block;

    Code(Globals globals) {
        module = globals.module;
        types = globals.types;
        entry = module.newId();
        block = entry;
    }

    int parameter(int type, String name) {
        int id = module.newId();
        parameters.add(Opcode.FUNCTION_PARAMETER, type, id);
        parameterTypes.add(type);
        module.name(id, name);
        return id;
    }

    int variable(int type, String name) {
        int id = module.newId();
        variables.add(Opcode.VARIABLE, types.pointer(StorageClass.FUNCTION, type), id, StorageClass.FUNCTION.number);
        module.name(id, name);
        return id;
    }

    /** An instruction with a result. */
    int value(Opcode opcode, int type, int... operands) {
        int id = module.newId();
        body.add(opcode, join(new int[] {type, id}, operands));
        return id;
    }

    void effect(Opcode opcode, int... operands) {
        body.add(opcode, operands);
    }

    int load(int type, int pointer, int alignment) {
        return value(Opcode.LOAD, type, pointer, ALIGNED, alignment);
    }

    void store(int pointer, int value, int alignment) {
        effect(Opcode.STORE, pointer, value, ALIGNED, alignment);
    }

    int newLabel() {
        return module.newId();
    }

    boolean isReachable() {
        return block != NO_BLOCK;
    }

    boolean isIn(int label) {
        return block == label;
    }

    /** Goes on at a label, if anything has jumped to it. */
    void resumeAt(int label) {
        if (jumpedTo.contains(label)) {
            start(label);
        }
    }

    void start(int label) {
        effect(Opcode.LABEL, label);
        block = label;
    }

    /** Ends the block, if there is one. */
    void end(Opcode terminator, int... operands) {
        if (isReachable()) {
            effect(terminator, operands);
            block = NO_BLOCK;
        }
    }

    void jump(int label) {
        if (isReachable()) {
            jumpedTo.add(label);
            end(Opcode.BRANCH, label);
        }
    }

    void branch(int condition, int ifTrue, int ifFalse) {
        jumpedTo.add(ifTrue);
        jumpedTo.add(ifFalse);
        end(Opcode.BRANCH_CONDITIONAL, condition, ifTrue, ifFalse);
    }

    /** Computes only the value that the condition picks. */
    int choose(int type, int condition, IntSupplier ifTrue, IntSupplier ifFalse) {
        int first = newLabel();
        int second = newLabel();
        int after = newLabel();
        branch(condition, first, second);
        int[] sources = join(arm(first, ifTrue, after), arm(second, ifFalse, after));
        start(after);
        return value(Opcode.PHI, type, sources);
    }

    private int[] arm(int label, IntSupplier computation, int after) {
        start(label);
        int[] source = {computation.getAsInt(), block};
        jump(after);
        return source;
    }

    /** Adds the function to the module. */
    void finish(int id, int resultType, int control) {
        WordBuffer function = new WordBuffer();
        function.add(
                Opcode.FUNCTION,
                resultType,
                id,
                control,
                types.function(resultType, parameterTypes.build().toArray()));
        function.add(parameters);
        function.add(Opcode.LABEL, entry);
        function.add(variables);
        function.add(body);
        function.add(Opcode.FUNCTION_END);
        module.addFunction(function);
    }
}
