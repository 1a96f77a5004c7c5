package dev.weft.processor.target.spirv;

import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.AtomicOp;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.target.spirv.ModuleWriter.Capability;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Writes the body of one function. */
final class Statements {
    private static final int UNROLL = 1;
    private static final int DO_NOT_UNROLL = 2;

    private static final int DEVICE = 1;
    private static final int WORKGROUP = 2;
    private static final int SUBGROUP = 3;

    private static final int RELAXED = 0;
    private static final int ACQUIRE_RELEASE = 0x8;
    private static final int SEQUENTIALLY_CONSISTENT = 0x10;

    /** Barriers and fences order only the kinds of memory that they name. */
    private static final int LOCAL_AND_GLOBAL_MEMORY = 0x100 | 0x200;

    private static final int REDUCE = 0;

    private final FunctionState function;
    private final Types types;
    private final Code code;
    private final Expressions expressions;
    private final Declarations declarations;
    private final Map<Label, Integer> ends = new HashMap<>();

    private Statements(FunctionState function, List<Stmt> body) {
        this.function = function;
        types = function.globals.types;
        code = function.code;
        expressions = new Expressions(function);
        declarations = new Declarations(body, _ -> true);
    }

    static void write(FunctionState function, List<Stmt> body) {
        MemoryUse.all(body).forEach(function.pointers::declare);
        new Statements(function, body).list(body);
    }

    private void list(List<Stmt> body) {
        for (Stmt stmt : body) {
            if (code.isReachable()) {
                declarations.before(stmt).forEach(variable -> function.variables.declare(variable, stmt));
                statement(stmt);
            }
        }
    }

    private void statement(Stmt stmt) {
        switch (stmt) {
            case Stmt.Assign assign -> function.variables.assign(assign.target(), expressions.write(assign.value()));
            case Stmt.Store store ->
                function.pointers.store(
                        store.address().element(),
                        expressions.place(store.address()),
                        expressions.write(store.value()));
            case Stmt.LoadVector load -> loadVector(load);
            case Stmt.StoreVector store -> storeVector(store);
            case Stmt.Atomic atomic -> atomic(atomic);
            case Stmt.Fence _ -> fence();
            case Stmt.Barrier barrier -> barrier(barrier);
            case Stmt.Shuffle shuffle -> shuffle(shuffle);
            case Stmt.SumLanes sum -> sum(sum);
            case Stmt.Intrinsic intrinsic -> dpas((Dpas) intrinsic.instruction(), intrinsic);
            case Stmt.Perform perform -> expressions.write(perform.call());
            case Stmt.If branch -> branch(branch);
            case Stmt.Loop loop -> loop(loop);
            case Stmt.Block block -> block(block);
            case Stmt.Exit exit -> code.jump(Objects.requireNonNull(ends.get(exit.label())));
            case Stmt.Return exit -> code.end(Opcode.RETURN_VALUE, expressions.write(exit.value()));
            default -> throw new IllegalArgumentException("SPIR-V has no " + stmt);
        }
    }

    private void branch(Stmt.If branch) {
        int then = code.newLabel();
        int after = code.newLabel();
        int otherwise = branch.otherwise().isEmpty() ? after : code.newLabel();
        code.branch(expressions.write(branch.condition()), then, otherwise);
        arm(then, branch.then(), after);
        if (otherwise != after) {
            arm(otherwise, branch.otherwise(), after);
        }
        code.resumeAt(after);
    }

    private void arm(int label, List<Stmt> body, int after) {
        code.start(label);
        list(body);
        code.jump(after);
    }

    private void block(Stmt.Block block) {
        int after = code.newLabel();
        ends.put(block.label(), after);
        list(block.body());
        code.jump(after);
        code.resumeAt(after);
    }

    private void loop(Stmt.Loop loop) {
        int header = code.newLabel();
        int after = code.newLabel();
        ends.put(loop.label(), after);
        code.jump(header);
        code.start(header);
        int again = header;
        if (!loop.condition().equals(Exprs.TRUE)) {
            int condition = expressions.write(loop.condition());
            // Kernels need no structure, so a loop is declared only to carry the hint. Its test must be one block.
            if (loop.hint() != Stmt.Hint.NONE && code.isIn(header) && Flow.completes(loop.body())) {
                again = code.newLabel();
                code.effect(Opcode.LOOP_MERGE, after, again, loop.unroll() ? UNROLL : DO_NOT_UNROLL);
            }
            int body = code.newLabel();
            code.branch(condition, body, after);
            code.start(body);
        }
        list(loop.body());
        code.jump(again);
        if (again != header) {
            arm(again, List.of(), header);
        }
        code.resumeAt(after);
    }

    private void loadVector(Stmt.LoadVector load) {
        Primitive element = load.address().element();
        int vector = code.load(
                types.of(load.vector()),
                vectorAt(load.address(), load.vector()),
                load.vector().bytes());
        for (int lane = 0; lane < load.targets().size(); lane++) {
            int stored = code.value(Opcode.COMPOSITE_EXTRACT, types.stored(element), vector, lane);
            function.variables.assign(load.targets().get(lane), function.pointers.widened(element, stored));
        }
    }

    private void storeVector(Stmt.StoreVector store) {
        int vector = gather(store.vector(), store.values());
        code.store(
                vectorAt(store.address(), store.vector()),
                vector,
                store.vector().bytes());
    }

    /** One lane makes a scalar. */
    private int gather(Type.Vector type, List<Expr> lanes) {
        if (type.lanes() == 1) {
            return function.pointers.narrowed(type.primitive(), expressions.write(lanes.getFirst()));
        }
        int vector = types.undefined(types.of(type));
        for (int lane = 0; lane < lanes.size(); lane++) {
            int value = function.pointers.narrowed(type.primitive(), expressions.write(lanes.get(lane)));
            vector = code.value(Opcode.COMPOSITE_INSERT, types.of(type), value, vector, lane);
        }
        return vector;
    }

    private void dpas(Dpas dpas, Stmt.Intrinsic call) {
        IntStream.Builder operands = IntStream.builder().add(function.globals.imported(dpas));
        int next = 0;
        for (Type.Vector type : dpas.parameters()) {
            operands.add(gather(type, call.operands().subList(next, next + type.lanes())));
            next += type.lanes();
        }
        int sums = code.value(
                Opcode.FUNCTION_CALL,
                types.of(dpas.parameters().getLast()),
                operands.build().toArray());
        for (int row = 0; row < dpas.rows(); row++) {
            Variable target = call.targets().get(row);
            function.variables.assign(
                    target,
                    dpas.rows() == 1 ? sums : code.value(Opcode.COMPOSITE_EXTRACT, types.of(target.type()), sums, row));
        }
    }

    private int vectorAt(Address address, Type.Vector vector) {
        int pointer = types.pointer(StorageClass.of(address.memory()), types.of(vector));
        return code.value(Opcode.BITCAST, pointer, expressions.place(address));
    }

    private void barrier(Stmt.Barrier barrier) {
        int scope = types.ofInt(barrier.scope() == Scope.GROUP ? WORKGROUP : SUBGROUP);
        code.effect(
                Opcode.CONTROL_BARRIER, scope, scope, types.ofInt(SEQUENTIALLY_CONSISTENT | LOCAL_AND_GLOBAL_MEMORY));
    }

    private void fence() {
        code.effect(Opcode.MEMORY_BARRIER, types.ofInt(DEVICE), types.ofInt(ACQUIRE_RELEASE | LOCAL_AND_GLOBAL_MEMORY));
    }

    /** A load is an {@code or} with zero, which no driver caches. */
    private void atomic(Stmt.Atomic atomic) {
        Type type = atomic.address().type();
        switch (type.primitive()) {
            case LONG -> function.globals.module.require(Capability.INT64_ATOMICS);
            case FLOAT -> function.globals.module.require(Capability.ATOMIC_FLOAT32_ADD_EXT);
            case DOUBLE -> function.globals.module.require(Capability.ATOMIC_FLOAT64_ADD_EXT);
            default -> {}
        }
        int scope = types.ofInt(atomic.address().memory().space().isLocal() ? WORKGROUP : DEVICE);
        int relaxed = types.ofInt(RELAXED);
        int[] access = {expressions.place(atomic.address()), scope, relaxed};
        int[] operands =
                expressions.writeAll(atomic.op() == AtomicOp.LOAD ? List.of(Exprs.zero(type)) : atomic.operands());
        if (atomic.op() == AtomicOp.COMPARE_AND_EXCHANGE) {
            operands = new int[] {relaxed, operands[1], operands[0]};
        }
        int old = code.value(opcode(atomic.op(), type), types.of(type), WordBuffer.join(access, operands));
        if (atomic.target() != null) {
            function.variables.assign(atomic.target(), old);
        }
    }

    private void shuffle(Stmt.Shuffle shuffle) {
        function.globals.module.require(Capability.SUBGROUP_SHUFFLE_INTEL);
        int[] operands = expressions.writeAll(Stmts.operands(shuffle));
        function.variables.assign(
                shuffle.target(), code.value(Opcode.SUBGROUP_SHUFFLE_INTEL, types.of(Type.INT), operands));
    }

    private void sum(Stmt.SumLanes sum) {
        function.globals.module.require(Capability.GROUPS);
        int[] operands = {types.ofInt(SUBGROUP), REDUCE, expressions.write(sum.value())};
        function.variables.assign(sum.target(), code.value(Opcode.GROUP_I_ADD, types.of(Type.INT), operands));
    }

    private static Opcode opcode(AtomicOp op, Type type) {
        return switch (op) {
            case ADD -> type.isFloating() ? Opcode.ATOMIC_F_ADD_EXT : Opcode.ATOMIC_I_ADD;
            case MIN -> Opcode.ATOMIC_S_MIN;
            case MAX -> Opcode.ATOMIC_S_MAX;
            case AND -> Opcode.ATOMIC_AND;
            case OR, LOAD -> Opcode.ATOMIC_OR;
            case XOR -> Opcode.ATOMIC_XOR;
            case EXCHANGE -> Opcode.ATOMIC_EXCHANGE;
            case COMPARE_AND_EXCHANGE -> Opcode.ATOMIC_COMPARE_EXCHANGE;
            case LOAD_ACQUIRE, STORE_RELEASE -> throw new IllegalArgumentException(op + " should have been expanded");
        };
    }
}
