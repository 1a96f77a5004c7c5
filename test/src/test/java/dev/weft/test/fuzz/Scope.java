package dev.weft.test.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What the code at one place may name, and where it may jump. */
final class Scope {
    /** For an array, {@code writable} is about its elements: the variable itself is never assigned. */
    record Variable(String name, Type type, boolean writable) {
        boolean isCapturable() {
            return !writable || type instanceof Type.Array;
        }
    }

    /** A statement that leaves, such as {@code break outer;}, built afresh for each use. */
    interface Jump {
        Code from(Scope scope);
    }

    private final List<Variable> variables;
    private final List<Buffer> buffers;
    private final List<Jump> jumps;

    Scope(List<Variable> variables, List<Buffer> buffers) {
        this(variables, buffers, List.of());
    }

    private Scope(List<Variable> variables, List<Buffer> buffers, List<Jump> jumps) {
        this.variables = new ArrayList<>(variables);
        this.buffers = buffers;
        this.jumps = new ArrayList<>(jumps);
    }

    Scope block() {
        return new Scope(variables, buffers, jumps);
    }

    /** For a block of a switch expression, which nothing may jump out of. */
    Scope withoutJumps() {
        return new Scope(variables, buffers);
    }

    Scope lambda() {
        return new Scope(variables(Variable::isCapturable), buffers);
    }

    Scope with(Variable variable) {
        variables.add(variable);
        return this;
    }

    Scope withJump(Jump jump) {
        jumps.add(jump);
        return this;
    }

    Scope withJump(String statement) {
        return withJump(_ -> Code.of(statement));
    }

    List<Variable> variables(Predicate<Variable> wanted) {
        return variables.stream().filter(wanted).toList();
    }

    List<Variable> arraysOf(Type element, boolean toWrite) {
        return variables(variable -> variable.type() instanceof Type.Array array
                && array.element() == element
                && (variable.writable() || !toWrite));
    }

    /** Only the kernel itself has every buffer, and with them {@code it} and {@code out}. */
    boolean isInKernel() {
        return buffers.equals(Buffer.ALL);
    }

    List<Buffer> buffers() {
        return buffers;
    }

    List<Buffer> buffersOf(Type element) {
        return buffers.stream().filter(buffer -> buffer.element == element).toList();
    }

    List<Jump> jumps() {
        return jumps;
    }
}
