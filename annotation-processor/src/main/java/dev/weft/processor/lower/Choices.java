package dev.weft.processor.lower;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.model.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lets array variables be swapped or picked at run time, although the IR has no pointers. Such an array carries the
 * number of its memory. Which memories it can be in is known only when the whole kernel has been read, so its accesses
 * go to a stand-in until then, and become a branch for each candidate.
 */
final class Choices {
    private final List<Memory> memories = new ArrayList<>();
    private final List<Edge> edges = new ArrayList<>();
    private final Map<Memory, StandIn> standIns = new HashMap<>();
    private final Map<Memory, Integer> createdAtLoopDepth = new HashMap<>();

    /** The memories that some array variable can be in. */
    static final class Candidates {
        private final int loopDepth;
        private final SortedSet<Integer> numbers = new TreeSet<>();

        Candidates(int loopDepth) {
            this.loopDepth = loopDepth;
        }
    }

    private record Edge(Candidates from, Candidates to, Origin origin) {}

    /** {@code real} gives the memory that is meant, for each that the array can be in. */
    private record StandIn(ArrayValue array, UnaryOperator<Memory> real) {}

    /** The whole of a new memory. One that is created in a loop is reused by each iteration. */
    ArrayValue whole(Memory memory, Shape shape, List<ArrayValue.Axis> axes, Expr alignment, int loopDepth) {
        Candidates only = new Candidates(loopDepth);
        only.numbers.add(memories.size());
        memories.add(memory);
        createdAtLoopDepth.put(memory, loopDepth);
        return new ArrayValue(
                memory.name(), shape, only, Exprs.ofInt(memories.size() - 1), alignment, Exprs.ofLong(0), axes);
    }

    void flow(Candidates from, Candidates to, Origin origin) {
        edges.add(new Edge(from, to, origin));
    }

    /** The array's memory, or a stand-in for it. */
    Memory memory(ArrayValue array) {
        return memory(array, array.shape().element(), array.shape().bytes(), UnaryOperator.identity());
    }

    /** Likewise for a memory that goes with the array's. */
    Memory companion(ArrayValue array, Primitive element, UnaryOperator<Memory> companionOf) {
        return memory(array, element, element.bytes(), companionOf);
    }

    private Memory memory(ArrayValue array, @Nullable Primitive element, int bytes, UnaryOperator<Memory> real) {
        if (array.selector() instanceof Expr.Constant number) {
            return real.apply(memories.get((int) number.bits()));
        }
        Memory standIn = new Memory(array.name(), Memory.Space.GLOBAL, element, bytes, Exprs.ofLong(0), List.of());
        standIns.put(standIn, new StandIn(array, real));
        return standIn;
    }

    /** Replaces the accesses to stand-ins, and refuses those that the real memories do not allow. */
    List<Stmt> resolve(List<Stmt> body) {
        boolean grew = true;
        while (grew) {
            grew = false;
            for (Edge edge : edges) {
                grew |= edge.to.numbers.addAll(edge.from.numbers);
            }
        }
        edges.forEach(this::requireNoEscape);
        return Stmts.map(Stmts.rewriteExpressions(body, this::resolve), stmt -> resolve(stmt));
    }

    private void requireNoEscape(Edge edge) {
        for (int number : edge.from.numbers) {
            if (createdAtLoopDepth.getOrDefault(memories.get(number), 0) > edge.to.loopDepth) {
                throw new Refusal(
                        edge.origin,
                        "an array that is created in a loop cannot outlive its iteration, because kernels have no"
                                + " heap; create it before the loop");
            }
        }
    }

    private Expr resolve(Expr expr) {
        return expr instanceof Expr.Load(Address address) ? choose(address, Expr.Load::new, Exprs::select) : expr;
    }

    private Stmt resolve(Stmt stmt) {
        Origin origin = stmt.origin();
        return Stmts.address(stmt)
                .map(address -> this.<Stmt>choose(
                        address,
                        real -> access(stmt, real),
                        (test, then, otherwise) -> new Stmt.If(origin, test, List.of(then), List.of(otherwise))))
                .orElse(stmt);
    }

    private static Stmt access(Stmt stmt, Address real) {
        Origin origin = stmt.origin();
        if (real.memory().space() == Memory.Space.CONSTANT) {
            throw new Refusal(
                    origin,
                    "the table " + real.memory().name()
                            + " is constant on a device; write to a private array or to an array parameter");
        }
        return switch (stmt) {
            case Stmt.Store s -> new Stmt.Store(origin, real, s.value());
            case Stmt.LoadVector s -> new Stmt.LoadVector(origin, s.targets(), real);
            case Stmt.StoreVector s -> new Stmt.StoreVector(origin, real, s.values());
            case Stmt.Atomic s -> new Stmt.Atomic(origin, s.target(), s.op(), real, s.operands());
            default -> throw new IllegalArgumentException("not an access: " + stmt);
        };
    }

    private interface Branch<T> {
        T of(Expr test, T then, T otherwise);
    }

    private <T> T choose(Address address, Function<Address, T> access, Branch<T> branch) {
        StandIn standIn = standIns.get(address.memory());
        if (standIn == null) {
            return access.apply(address);
        }
        ArrayValue array = standIn.array();
        T result = null;
        for (int number : array.candidates().numbers.reversed()) {
            T one = access.apply(
                    new Address(standIn.real().apply(memories.get(number)), address.element(), address.index()));
            Expr test = array.selector().is(Op.EQUAL, number);
            result = result == null ? one : branch.of(test, one, result);
        }
        return Objects.requireNonNull(result);
    }
}
