package dev.weft.processor.ir;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A statement. {@link Stmts} walks and rewrites them. Analyses know them by identity. */
public sealed interface Stmt {
    Origin origin();

    record Assign(Origin origin, Variable target, Expr value) implements Stmt {}

    record Store(Origin origin, Address address, Expr value) implements Stmt {}

    /** Loads neighbouring elements in one access. */
    record LoadVector(Origin origin, List<Variable> targets, Address address) implements Stmt {
        public Type.Vector vector() {
            return new Type.Vector(address.element(), targets.size());
        }

        public List<Stmt> laneByLane() {
            return IntStream.range(0, targets.size())
                    .<Stmt>mapToObj(lane -> new Assign(origin, targets.get(lane), new Expr.Load(address.plus(lane))))
                    .toList();
        }
    }

    /** Stores neighbouring elements in one access. */
    record StoreVector(Origin origin, Address address, List<Expr> values) implements Stmt {
        public Type.Vector vector() {
            return new Type.Vector(address.element(), values.size());
        }
    }

    /** Gives the old value to {@code target}, if there is one. */
    record Atomic(Origin origin, @Nullable Variable target, AtomicOp op, Address address, List<Expr> operands)
            implements Stmt {}

    record Fence(Origin origin) implements Stmt {}

    /** What all items of a group or sub-group must reach together. */
    sealed interface Collective extends Stmt {
        Scope scope();

        /** The method that the user called, for messages. */
        String operation();
    }

    record Barrier(Origin origin, String operation, Scope scope) implements Collective {}

    /** Does nothing, but the items must agree on the value. */
    record Agree(Origin origin, String operation, Scope scope, Expr value) implements Collective {}

    /** Reads {@code value} in a live lane. If all name the same lane ({@code uniform}), so is the result the same. */
    record Shuffle(Origin origin, String operation, Variable target, Expr value, Expr lane, boolean uniform)
            implements Collective {
        @Override
        public Scope scope() {
            return Scope.SUB_GROUP;
        }
    }

    record Ballot(Origin origin, String operation, Variable target, Expr condition) implements Collective {
        @Override
        public Scope scope() {
            return Scope.SUB_GROUP;
        }
    }

    /** Adds an {@code int} over the lanes. Only legalisation makes it, for half of a ballot. */
    record SumLanes(Origin origin, Variable target, Expr value) implements Stmt {}

    /** Makes a call for its effects. Only legalisation does. */
    record Perform(Origin origin, Expr call) implements Stmt {}

    /** Only the expansion of tiles makes it. A target that it also reads is among its operands. */
    record Intrinsic(Origin origin, Instruction instruction, List<Variable> targets, List<Expr> operands)
            implements Stmt {}

    /**
     * An operation of a whole group on tiles, each of which is a variable.
     *
     * @param lambda its statements, if it has one. The last is a {@link Return}
     */
    record Tile(
            Origin origin,
            TileOp op,
            @Nullable Variable target,
            @Nullable Address address,
            List<Expr> operands,
            List<Variable> parameters,
            List<Stmt> lambda)
            implements Stmt {
        public Tile with(@Nullable Variable otherTarget, @Nullable Address otherAddress, List<Expr> otherOperands) {
            return new Tile(origin, op, otherTarget, otherAddress, otherOperands, parameters, lambda);
        }

        public Tile withLambda(List<Stmt> other) {
            return new Tile(origin, op, target, address, operands, parameters, other);
        }

        /** Of any but a store. */
        public Variable result() {
            return Objects.requireNonNull(target);
        }

        /** An operand that is a tile. */
        public Variable tile(int operand) {
            return ((Expr.Read) operands.get(operand)).variable();
        }

        /** No product may, since it is summed in its target. */
        public boolean overwritesAFactor() {
            return op == TileOp.MMA && operands.subList(1, 3).contains(result().read());
        }

        /** Of what it gives or stores. */
        public Type.Tile type() {
            return (Type.Tile) (target == null ? operands.getLast().type() : target.type());
        }
    }

    /** Reports a failed check. The item goes no further, unless {@code resumes}: then what follows contains it. */
    record Fault(Origin origin, FaultSite site, Expr item, Expr value, Expr limit, boolean resumes) implements Stmt {}

    /** Asks whether any item of the launch has faulted. With no target, the item goes no further if one has. */
    record Poll(Origin origin, @Nullable Variable target) implements Stmt {}

    record Print(Origin origin, PrintSite site, Expr item, List<Expr> arguments) implements Stmt {}

    record If(Origin origin, Expr condition, List<Stmt> then, List<Stmt> otherwise) implements Stmt {}

    /** A {@code while} loop. It is {@code brief} if it is known to end soon, whatever memory holds. */
    record Loop(Origin origin, Label label, Expr condition, List<Stmt> body, Hint hint, boolean brief) implements Stmt {
        public boolean unroll() {
            return hint == Hint.UNROLL;
        }

        public Loop withBody(List<Stmt> other) {
            return new Loop(origin, label, condition, other, hint, brief);
        }

        public Loop withCondition(Expr other) {
            return new Loop(origin, label, other, body, hint, brief);
        }

        public Loop withHint(Hint other) {
            return new Loop(origin, label, condition, body, other, brief);
        }
    }

    /** What later passes, and drivers, are asked to do with a {@link Loop}. */
    enum Hint {
        NONE,
        UNROLL,
        /** It is seldom run, or is unrolled enough. */
        ROLLED
    }

    record Block(Origin origin, Label label, List<Stmt> body) implements Stmt {}

    /** Every jump: goes to the end of an enclosing block or loop. */
    record Exit(Origin origin, Label label) implements Stmt {}

    /** Only in a {@link Routine}, or the lambda of a {@link Tile}. */
    record Return(Origin origin, Expr value) implements Stmt {}

    /** Statements that become a method of their own where one thread runs a whole group. */
    record Section(Origin origin, Repeat repeat, List<Stmt> body) implements Stmt {}

    /** How often a {@link Section} runs. */
    enum Repeat {
        EACH_SUB_GROUP,
        EACH_ITEM,
        /** For one item, which stands for all: the section only works out something uniform. */
        FIRST_ITEM,
        ONCE
    }
}
