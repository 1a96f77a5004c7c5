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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lets array variables be swapped or picked at run time, although the IR has no pointers. Such an array carries the
 * number of its memory. Which memories it can be in is known only when the whole kernel has been read, so its accesses
 * go to a stand-in until then, and become a branch for each candidate. So do those of an array that is read as another
 * type, since their indices depend on the memory's own.
 */
final class Choices {
    private final List<Memory> memories = new ArrayList<>();
    private final List<Edge> edges = new ArrayList<>();
    private final Map<Memory, StandIn> standIns = new HashMap<>();
    private final List<Created> created = new ArrayList<>();
    private final Set<Memory> hostTables = new HashSet<>();

    /** The memories that some array variable can be in. */
    static final class Candidates {

        private final SortedSet<Integer> numbers = new TreeSet<>();
    }

    private record Edge(Candidates from, Candidates to) {}

    /** A memory as one array, and when it was created, by the clock of {@link Loops}. */
    private record Created(ArrayValue whole, int born) {}

    /** {@code real} gives the memory that is meant, for each that the array can be in. */
    private record StandIn(ArrayValue array, UnaryOperator<Memory> real) {}

    /** The whole of a new memory. One that is created in a loop is reused by each iteration. */
    ArrayValue whole(
            Memory memory, ArrayValue.Kind kind, Shape shape, List<ArrayValue.Axis> axes, Expr alignment, int born) {
        Candidates only = new Candidates();
        only.numbers.add(memories.size());
        ArrayValue whole = new ArrayValue(
                memory.name(),
                kind,
                shape,
                only,
                Exprs.ofInt(memories.size()),
                alignment,
                Exprs.ofLong(0),
                Exprs.ofLong(0),
                axes);
        memories.add(memory);
        created.add(new Created(whole, born));
        return whole;
    }

    /** Says that a parameter is a copy of a table, which the kernel may not write. */
    void protect(Memory table) {
        hostTables.add(table);
    }

    void flow(Candidates from, Candidates to) {
        edges.add(new Edge(from, to));
    }

    int flows() {
        return edges.size();
    }

    void forgetFlowsAfter(int count) {
        edges.subList(count, edges.size()).clear();
    }

    /** What they are, by the flows so far. */
    List<Memory> memories(Candidates candidates) {
        propagate();
        return candidates.numbers.stream().map(memories::get).toList();
    }

    /** Those of them that are private, and were created between these times. */
    List<ArrayValue> privateArrays(Candidates candidates, int from, int to) {
        propagate();
        return candidates.numbers.stream()
                .filter(number -> memories.get(number).space() == Memory.Space.PRIVATE)
                .map(created::get)
                .filter(array -> from <= array.born && array.born < to)
                .map(Created::whole)
                .toList();
    }

    /** For a fault: the name of the array's memory or, if that depends on the run, of the variable that holds it. */
    String nameBehind(ArrayValue array) {
        return array.selector() instanceof Expr.Constant number
                ? memories.get((int) number.bits()).name()
                : array.name();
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
            Memory known = real.apply(memories.get((int) number.bits()));
            if (element == null || known.holdsRecords() || known.unit() == element) {
                return known;
            }
        }
        Memory standIn = new Memory(array.name(), Memory.Space.GLOBAL, element, bytes, Exprs.ofLong(0), List.of());
        standIns.put(standIn, new StandIn(array, real));
        return standIn;
    }

    /** Replaces the accesses to stand-ins, and refuses those that the real memories do not allow. */
    List<Stmt> resolve(List<Stmt> body) {
        propagate();
        return Stmts.map(Stmts.rewriteExpressions(body, this::resolve), stmt -> resolve(stmt));
    }

    private void propagate() {
        boolean grew = true;
        while (grew) {
            grew = false;
            for (Edge edge : edges) {
                grew |= edge.to.numbers.addAll(edge.from.numbers);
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

    private Stmt access(Stmt stmt, Address real) {
        Origin origin = stmt.origin();
        if (real.memory().space() == Memory.Space.CONSTANT || hostTables.contains(real.memory())) {
            throw new Refusal(
                    origin,
                    "the table " + real.memory().name()
                            + " is constant on a device; write to a private array or to an array parameter");
        }
        if (stmt instanceof Stmt.Atomic && real.isReinterpreted()) {
            throw new Refusal(
                    origin,
                    "the JVM has no atomics on " + real.memory().name() + " as another type; call asInts() or its like"
                            + " before the launch, and pass the result");
        }
        if (stmt instanceof Stmt.Tile && real.isReinterpreted()) {
            throw new Refusal(
                    origin,
                    "tiles cannot take " + real.memory().name() + " as another type; call asInts() or its like"
                            + " before the launch, and pass the result");
        }
        return Stmts.withAddress(stmt, real);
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
            T one = access.apply(placed(
                    new Address(standIn.real().apply(memories.get(number)), address.element(), address.index()),
                    created.get(number).whole().alignment()));
            Expr test = array.selector().is(Op.EQUAL, number);
            result = result == null ? one : branch.of(test, one, result);
        }
        return Objects.requireNonNull(result);
    }

    /** Lowering counts wide elements from the last aligned place at or before the memory's start, and IR does not. */
    private static Address placed(Address address, Expr start) {
        int width = address.width();
        if (width == 1) {
            return address;
        }
        Expr early = Exprs.binary(Op.AND, start, Exprs.ofLong(width - 1));
        return address.at(address.index().toLong().times(width).minus(early));
    }
}
