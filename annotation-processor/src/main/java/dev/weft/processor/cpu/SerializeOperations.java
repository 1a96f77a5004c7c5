package dev.weft.processor.cpu;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.AtomicOp;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * For a target on which one thread runs a whole group: lanes exchange values through an array, local memory needs no
 * atomics, and vectors are moved lane by lane. Barriers are then the only collective operations left.
 */
public final class SerializeOperations {
    private static final Expr HERE = Builtin.LOCAL_INDEX.query();
    private static final Expr FIRST_LANE = HERE.minus(Builtin.LANE.query());

    private final Map<Type, Memory> mailboxes = new HashMap<>();

    private SerializeOperations() {}

    /** For items that run one after another. */
    public static List<Stmt> apply(List<Stmt> body) {
        return Stmts.rewrite(
                inLockstep(body),
                stmt -> stmt instanceof Stmt.Atomic atomic
                                && atomic.address().memory().space().isLocal()
                        ? plain(atomic)
                        : List.of(stmt));
    }

    /** Keeps the atomics, since other items would come between a load and a store. */
    static List<Stmt> inLockstep(List<Stmt> body) {
        SerializeOperations pass = new SerializeOperations();
        return Stmts.rewrite(body, stmt -> switch (stmt) {
            case Stmt.Shuffle shuffle -> pass.shuffle(shuffle);
            case Stmt.LoadVector load -> load.laneByLane();
            case Stmt.StoreVector store -> scalar(store);
            case Stmt.Ballot ballot -> pass.ballot(ballot);
            default -> List.of(stmt);
        });
    }

    /** All the operands are read before the first store, which could change them. */
    private static List<Stmt> scalar(Stmt.StoreVector store) {
        Origin origin = store.origin();
        List<Stmt> result = new ArrayList<>();
        UnaryOperator<Expr> saved =
                value -> !Exprs.hasLoad(value) ? value : Stmts.define(result, origin, "saved", value);
        Stmt.StoreVector safe = (Stmt.StoreVector) Stmts.mapOperands(store, saved);
        for (int lane = 0; lane < safe.values().size(); lane++) {
            result.add(new Stmt.Store(
                    origin, safe.address().plus(lane), safe.values().get(lane)));
        }
        return result;
    }

    private List<Stmt> shuffle(Stmt.Shuffle shuffle) {
        Origin origin = shuffle.origin();
        Address own = mailbox(shuffle.value().type());
        // The mask shows that all lanes read from a few vectors.
        Expr lane = Exprs.binary(
                Op.AND, shuffle.lane(), Builtin.SUB_GROUP_SIZE.query().plus(-1));
        Address source = own.at(FIRST_LANE.plus(lane));
        return List.of(
                new Stmt.Store(origin, own, shuffle.value()),
                barrier(origin),
                new Stmt.Assign(origin, shuffle.target(), new Expr.Load(source)),
                barrier(origin));
    }

    /** No lane runs ahead of the first, which clears the mask. */
    private List<Stmt> ballot(Stmt.Ballot ballot) {
        Origin origin = ballot.origin();
        Address own = mailbox(Type.LONG);
        Address mask = own.at(FIRST_LANE);
        Expr bit = Exprs.binary(Op.SHIFT_LEFT, Exprs.ofLong(1), Builtin.LANE.query());
        return List.of(
                new Stmt.Store(origin, own, Exprs.ofLong(0)),
                Stmts.when(origin, ballot.condition(), new Stmt.Atomic(origin, null, AtomicOp.OR, mask, List.of(bit))),
                barrier(origin),
                new Stmt.Assign(origin, ballot.target(), new Expr.Load(mask)),
                barrier(origin));
    }

    private static List<Stmt> plain(Stmt.Atomic atomic) {
        Origin origin = atomic.origin();
        Address address = atomic.address();
        Variable old = Objects.requireNonNullElseGet(atomic.target(), () -> Variable.value("old", address.type()));
        Stmt load = new Stmt.Assign(origin, old, new Expr.Load(address));
        if (atomic.op() == AtomicOp.LOAD_ACQUIRE) {
            return List.of(load);
        }
        Expr operand = atomic.operands().getLast();
        Expr updated = switch (atomic.op()) {
            case EXCHANGE, STORE_RELEASE -> operand;
            case COMPARE_AND_EXCHANGE ->
                Exprs.select(old.read().is(Op.EQUAL, atomic.operands().getFirst()), operand, old.read());
            default -> Exprs.binary(Op.valueOf(atomic.op().name()), old.read(), operand);
        };
        return List.of(load, new Stmt.Store(origin, address, updated));
    }

    private Address mailbox(Type type) {
        Primitive element = type.primitive();
        Expr length = Builtin.GROUP_SIZE.query().toLong();
        Memory memory =
                mailboxes.computeIfAbsent(type, _ -> Memory.of(type + "_mailbox", Memory.Space.LOCAL, element, length));
        return new Address(memory, element, HERE);
    }

    private static Stmt barrier(Origin origin) {
        return new Stmt.Barrier(origin, "barrier", Scope.SUB_GROUP);
    }
}
