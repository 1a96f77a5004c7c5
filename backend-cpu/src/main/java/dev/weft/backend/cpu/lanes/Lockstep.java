package dev.weft.backend.cpu.lanes;

import java.lang.classfile.TypeKind;
import java.util.List;

/**
 * A kernel as it is stored. A branch or a loop is taken if its condition holds for any item.
 *
 * @param words how many of the launch's it reads, from the first
 */
record Lockstep(List<Memory> memories, List<Routine> routines, List<Stmt> body, int words) {

    record Variable(TypeKind type, int number) {}

    /** It has no effect unless it is the whole of a {@link Perform} or an {@link Assign}, and it cannot fail. */
    record Expr(Op op, TypeKind type, List<Expr> operands) {}

    /** It is run for one item at a time. */
    record Routine(List<Variable> parameters, Variable result, List<Stmt> body) {}

    /** A Java array of {@code unit}s. */
    record Memory(TypeKind unit, Source source) {}

    sealed interface Source {}

    record Argument(int index, int offsetWord) implements Source {}

    record Local(int index, int unitsPerElement) implements Source {}

    /** An element for each item, which the others may read. */
    record Mailbox() implements Source {}

    record Private(int length) implements Source {}

    record Table(List<Long> bits) implements Source {}

    sealed interface Stmt {}

    record Assign(Variable target, Expr value) implements Stmt {}

    record Perform(Expr effect) implements Stmt {}

    record Barrier() implements Stmt {}

    record If(Expr condition, List<Stmt> then, List<Stmt> otherwise) implements Stmt {}

    record Loop(int label, Expr condition, List<Stmt> body) implements Stmt {}

    record Block(int label, List<Stmt> body) implements Stmt {}

    record Exit(int label) implements Stmt {}
}
