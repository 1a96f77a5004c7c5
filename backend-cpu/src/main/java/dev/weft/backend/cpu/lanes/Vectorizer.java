package dev.weft.backend.cpu.lanes;

import dev.weft.backend.cpu.lanes.Lockstep.Expr;
import dev.weft.backend.cpu.lanes.Lockstep.Stmt;
import dev.weft.backend.cpu.lanes.Lockstep.Variable;
import dev.weft.backend.cpu.lanes.Op.Operator;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Turns a kernel into basic blocks, in which each value is uniform, the same for a gang, a ramp, or varying. It starts
 * by believing the best of every variable, and goes over the kernel until no {@link Shape} has changed.
 */
final class Vectorizer {
    final Lockstep kernel;
    final Variant variant;
    final int lanes;

    /** The most items in a strip: a multiple of the lanes. */
    final int width;

    final Map<Variable, Shape> shapes = new HashMap<>();

    /** Those that are read outside any basic block: by branches, and by the callers of routines. */
    final Set<Variable> pinned = new HashSet<>();

    final List<BasicBlock> blocks = new ArrayList<>();

    /** The steps of each routine, and last those of the kernel. */
    final List<List<Step>> functions = new ArrayList<>();

    private final Variable decision = new Variable(TypeKind.BOOLEAN, Integer.MIN_VALUE);
    private final Set<Integer> divergentLoops = new HashSet<>();
    private BasicBlock block;
    private boolean changed;

    Vectorizer(Lockstep kernel, Variant variant, int lanes, int width) {
        this.kernel = kernel;
        this.variant = variant;
        this.lanes = lanes;
        this.width = width;
        block = new BasicBlock(lanes, 0);
        pinned.add(decision);
        for (Lockstep.Routine routine : kernel.routines()) {
            pinned.add(routine.result());
            pinned.addAll(routine.parameters());
        }
        pinned.forEach(variable -> shapes.put(variable, Shape.UNIFORM));
        do {
            changed = false;
            blocks.clear();
            functions.clear();
            kernel.routines().forEach(routine -> functions.add(steps(routine.body(), 0)));
            functions.add(steps(kernel.body(), 0));
        } while (changed);
    }

    private List<Step> steps(List<Stmt> body, int depth) {
        return steps(body, depth, () -> {});
    }

    private List<Step> steps(List<Stmt> body, int depth, Runnable ending) {
        List<Step> steps = new ArrayList<>();
        block = new BasicBlock(lanes, depth);
        body.forEach(stmt -> statement(stmt, steps));
        ending.run();
        endBlock(steps);
        return steps;
    }

    private void endBlock(List<Step> steps) {
        block.assigned.forEach((variable, value) -> {
            Shape old = shapes.get(variable);
            changed |= !shapes.merge(variable, Shape.of(value), Shape::join).equals(old);
        });
        blocks.add(block);
        steps.add(new Step.Run(block));
        block = new BasicBlock(lanes, block.depth);
    }

    /** Ends the basic block, adds a step with blocks of its own, and begins another. */
    private void nest(List<Step> steps, Supplier<Step> step) {
        int depth = block.depth;
        endBlock(steps);
        steps.add(step.get());
        block = new BasicBlock(lanes, depth);
    }

    private void statement(Stmt stmt, List<Step> steps) {
        int depth = block.depth;
        switch (stmt) {
            case Lockstep.Assign(Variable target, Expr value) -> block.assigned.put(target, evaluate(value));
            case Lockstep.Perform(Expr effect) -> evaluate(effect);
            case Lockstep.Barrier _ -> endBlock(steps);
            case Lockstep.Exit(int label) -> nest(steps, () -> new Step.Exit(label));
            case Lockstep.Block(int label, List<Stmt> body) ->
                nest(steps, () -> new Step.Block(label, steps(body, depth)));
            case Lockstep.If branch -> branch(branch, steps);
            case Lockstep.Loop loop -> {
                boolean diverges = divergentLoops.contains(loop.label());
                int inner = diverges ? depth + 1 : depth;
                Runnable test = () -> test(loop, diverges, inner);
                test.run();
                Step.Test goesOn = diverges ? new Step.AnyGang(inner) : new Step.Holds(decision);
                nest(steps, () -> new Step.Loop(loop.label(), goesOn, steps(loop.body(), inner, test)));
            }
        }
    }

    private void branch(Lockstep.If branch, List<Step> steps) {
        int depth = block.depth;
        Node condition = evaluate(branch.condition());
        if (condition.isConstant()) {
            (condition.is(0) ? branch.otherwise() : branch.then()).forEach(stmt -> statement(stmt, steps));
        } else if (condition.level == Level.STRIP) {
            block.assigned.put(decision, condition);
            nest(
                    steps,
                    () -> new Step.If(
                            new Step.Holds(decision), steps(branch.then(), depth), steps(branch.otherwise(), depth)));
        } else if (branch.otherwise().isEmpty()) {
            vote(condition, depth + 1);
            nest(steps, () -> new Step.If(new Step.AnyGang(depth + 1), steps(branch.then(), depth + 1), List.of()));
        } else {
            throw new IllegalArgumentException("a branch with two arms has a condition that varies");
        }
    }

    private void test(Lockstep.Loop loop, boolean diverges, int inner) {
        Node condition = evaluate(loop.condition());
        if (diverges) {
            vote(condition, inner);
        } else if (condition.level == Level.STRIP) {
            block.assigned.put(decision, condition);
        } else {
            changed |= divergentLoops.add(loop.label());
        }
    }

    private void vote(Node condition, int depth) {
        block.ballot = condition.varies() ? ofItems(condition) : condition;
        block.ballotDepth = depth;
    }

    /** Without the lanes that lie past the end of the strip. Every gang has an item. */
    private Node ofItems(Node mask) {
        Graph graph = block.graph;
        return variant.isRagged(lanes)
                ? graph.apply(
                        Operator.AND,
                        mask,
                        graph.apply(Operator.LT, graph.item(), word(LaneProgram.ITEMS, TypeKind.INT)))
                : mask;
    }

    private Node evaluate(Expr expr) {
        Graph graph = block.graph;
        List<Node> operands = new ArrayList<>();
        for (Expr operand : expr.operands()) {
            operands.add(evaluate(operand));
        }
        return switch (expr.op()) {
            case Operator operator ->
                operator == Operator.CONVERT
                        ? graph.convert(expr.type(), operands.getFirst())
                        : graph.apply(operator, operands.toArray(Node[]::new));
            case Op.Constant(long bits) -> graph.constant(expr.type(), bits);
            case Op.Word(int index) ->
                variant.unitStrides().get(index - LaneProgram.ARGUMENTS)
                        ? graph.constant(expr.type(), 1)
                        : word(index, expr.type());
            case Op.Query query -> query(query, expr.type());
            case Op.Read read -> read(read);
            case Op.Load(Op.Access access) -> block.load(place(access, operands.getFirst()));
            case Op.Call _, Op.MathCall _ -> graph.pure(expr.op(), expr.type(), operands);
            default -> effect(expr.op(), operands);
        };
    }

    /** Gives what an atomic has read, and otherwise nothing of use. */
    private Node effect(Op op, List<Node> operands) {
        Node first = operands.getFirst();
        switch (op) {
            case Op.Store(Op.Access access) -> {
                BasicBlock.Place place = place(access, first);
                boolean varies = place.index().varies() || operands.stream().anyMatch(Node::varies);
                block.store(place, varies ? ofItems(operands.get(1)) : operands.get(1), operands.get(2));
            }
            case Op.Atomic atomic -> {
                operands.set(1, ofItems(operands.get(1)));
                return block.atomic(place(atomic.access(), first), atomic, operands.subList(1, operands.size()));
            }
            case Op.Check check -> {
                operands.set(0, first.varies() ? ofItems(first) : first);
                block.check(check, operands);
            }
            default -> block.effect(op, TypeKind.VOID, Level.STRIP, operands);
        }
        return first;
    }

    private Node read(Op.Read read) {
        Variable variable = read.variable();
        Graph graph = block.graph;
        Node assigned = block.assigned.get(variable);
        Shape shape = shapes.get(variable);
        if (assigned != null) {
            return assigned;
        }
        if (shape == null || shape.constant().isPresent()) {
            return graph.constant(
                    variable.type(), shape == null ? 0 : shape.constant().getAsLong());
        }
        Node kept = graph.leaf(read, variable.type(), shape.level(), shape.zeros());
        kept.isCompact = kept.varies() && shape.isCompact();
        return graph.ramp(kept, shape.stride());
    }

    private Node word(int index, TypeKind type) {
        // A strip of a row starts at a whole gang.
        int zeros = index == LaneProgram.GROUP && !variant.hasGroups() ? block.graph.laneBits() : 0;
        return block.graph.leaf(new Op.Word(index), type, Level.STRIP, zeros);
    }

    private Node query(Op.Query query, TypeKind type) {
        Graph graph = block.graph;
        int axis = query.axis();
        boolean isFlat = axis > 0 && variant.isOneRow();
        return switch (query.position()) {
            case SIZE -> isFlat ? graph.constant(type, 1) : word(LaneProgram.SIZE + axis, type);
            case GROUPCOUNT -> isFlat ? graph.constant(type, 1) : word(LaneProgram.GROUP_COUNT + axis, type);
            case GROUP -> isFlat ? graph.constant(type, 0) : word(LaneProgram.GROUP + axis, type);
            case GROUPSIZE -> graph.ofInt(variant.groupSize(axis));
            case SUBGROUPSIZE -> graph.ofInt(variant.subGroupSize());
            case WHOLEGROUPS -> graph.constant(type, variant.isEven() ? 1 : 0);
            case ITEM -> graph.item();
        };
    }

    private BasicBlock.Place place(Op.Access access, Node index) {
        Graph graph = block.graph;
        int own = -1 - access.memory();
        return switch (kernel.memories().get(access.memory()).source()) {
            case Lockstep.Argument(int array, int offset) ->
                new BasicBlock.Place(
                        access,
                        variant.buffers().get(array),
                        word(LaneProgram.ARGUMENTS + offset, TypeKind.INT),
                        index);
            // Interleaved, so that items that agree on an index are neighbours.
            case Lockstep.Private _ ->
                new BasicBlock.Place(
                        access,
                        own,
                        graph.ofInt(0),
                        graph.apply(Operator.ADD, graph.apply(Operator.MUL, index, width), graph.item()));
            default -> new BasicBlock.Place(access, own, graph.ofInt(0), index);
        };
    }
}
