package dev.weft.processor.gpu;

import dev.weft.processor.analysis.BarrierSlice;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.analysis.Polynomial;
import dev.weft.processor.analysis.ScalarEvolution;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.GuardedLoad;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Overlap;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Merges loads, or stores, of neighbouring elements that have the same guard. The loads are made at the first of them, and
 * the stores at the last. Only the tuned twin can ask a launch for the alignment that global memory then needs.
 */
final class VectorizeAccesses {
    private final KernelIr kernel;
    private final Overlap overlap;
    private final Predicate<Stmt> steers;
    private final ScalarEvolution forms;
    private final Set<Expr> required = new LinkedHashSet<>();

    /** The accesses that differ only by a constant. The fields of a record count as one type if they are as wide. */
    private record Family(boolean stores, Memory memory, Primitive type, Expr guard, Polynomial base) {}

    /** {@code place} is its position in the list. */
    private record Member(int place, Stmt stmt, Address address) {}

    private VectorizeAccesses(KernelIr kernel) {
        this.kernel = kernel;
        overlap = kernel.contract().overlap();
        steers = BarrierSlice.steering(kernel);
        forms = new ScalarEvolution(kernel);
    }

    static KernelIr apply(KernelIr kernel) {
        VectorizeAccesses pass = new VectorizeAccesses(kernel);
        KernelIr merged = kernel.withBody(pass.list(kernel.body()));
        return pass.required.isEmpty() ? merged : merged.requiring(pass.required);
    }

    private List<Stmt> list(List<Stmt> body) {
        List<List<Stmt>> places = new ArrayList<>();
        Map<Family, NavigableMap<Integer, Member>> open = new LinkedHashMap<>();
        for (Stmt stmt : body) {
            Map.Entry<Family, Member> access = steers.test(stmt) ? null : access(stmt, places.size());
            Family own = access == null ? null : access.getKey();
            int offset = access == null
                    ? 0
                    : forms.of(access.getValue().address.index()).constant();
            Predicate<Family> isBlocked = open.isEmpty() ? _ -> false : blockedBy(stmt);
            for (Family family : List.copyOf(open.keySet())) {
                NavigableMap<Integer, Member> members = Objects.requireNonNull(open.get(family));
                if (family.equals(own) ? members.containsKey(offset) : isBlocked.test(family)) {
                    merge(family, members, places);
                    open.remove(family);
                }
            }
            if (access != null) {
                open.computeIfAbsent(access.getKey(), _ -> new TreeMap<>()).put(offset, access.getValue());
            }
            places.add(List.of(forms.pass(stmt, this::list)));
        }
        open.forEach((family, members) -> merge(family, members, places));
        return places.stream().flatMap(List::stream).toList();
    }

    private Map.@Nullable Entry<Family, Member> access(Stmt whole, int place) {
        Stmt stmt = whole;
        Expr guard = Exprs.TRUE;
        GuardedLoad load = GuardedLoad.assignedBy(whole).orElse(null);
        Address at;
        if (whole instanceof Stmt.If branch
                && branch.otherwise().isEmpty()
                && branch.then().size() == 1
                && branch.then().getFirst() instanceof Stmt.Store store) {
            stmt = store;
            guard = branch.condition();
        }
        if (stmt instanceof Stmt.Store store && !Exprs.hasLoad(store.value())) {
            at = store.address();
        } else if (load != null && !Stmts.targets(stmt).getFirst().isMutable()) {
            at = load.address();
            guard = load.guard();
        } else {
            return null;
        }
        Memory memory = at.memory();
        boolean lasts = guard.equals(Exprs.TRUE) || (guard instanceof Expr.Read(Variable name) && !name.isMutable());
        boolean mayAlign = memory.isGlobal() ? kernel.isTuned() : memory.space() == Memory.Space.LOCAL;
        if (!lasts
                || !mayAlign
                || at.element() == Primitive.BOOLEAN
                || at.isReinterpreted()
                || Exprs.hasLoad(at.index())) {
            return null;
        }
        Primitive type = switch (at.element()) {
            case FLOAT -> Primitive.INT;
            case DOUBLE -> Primitive.LONG;
            default -> at.element();
        };
        return Map.entry(
                new Family(
                        stmt instanceof Stmt.Store,
                        memory,
                        type,
                        guard,
                        forms.of(at.index()).withoutConstant()),
                new Member(place, stmt, at));
    }

    /** The families whose members cannot be moved across the statement. */
    private Predicate<Family> blockedBy(Stmt whole) {
        List<Stmt> all = List.of(whole);
        if (!Stmts.walk(all)
                .allMatch(stmt -> stmt instanceof Stmt.Assign
                        || stmt instanceof Stmt.If
                        || stmt instanceof Stmt.LoadVector
                        || Stmts.isPlainWrite(stmt))) {
            return _ -> true;
        }
        Set<Memory> written = MemoryUse.written(all);
        Set<Memory> touched = MemoryUse.all(all);
        return family ->
                (family.stores ? touched : written).stream().anyMatch(other -> overlap.mayShare(family.memory, other));
    }

    /** Takes the widest vectors first. */
    private void merge(Family family, NavigableMap<Integer, Member> members, List<List<Stmt>> places) {
        for (int lanes = Type.Vector.BYTES / family.type.bytes(); lanes > 1 && members.size() > 1; lanes /= 2) {
            int width = lanes;
            Optional<Set<Expr>> conditions =
                    toAlign(kernel, family.base, lanes).flatMap(found -> withStart(family, width, found));
            // A record's other fields are there to be read.
            boolean mayHaveGaps = !family.stores && family.memory.elementBytes() % (lanes * family.type.bytes()) == 0;
            for (int start : members.keySet().stream()
                    .map(offset -> offset & -width)
                    .distinct()
                    .toList()) {
                NavigableMap<Integer, Member> vector = members.subMap(start, true, start + lanes - 1, true);
                if (conditions.isPresent() && vector.size() > (mayHaveGaps ? lanes / 2 : lanes - 1)) {
                    required.addAll(conditions.get());
                    if (family.stores) {
                        store(family, start, vector, places);
                    } else {
                        load(family, start, lanes, vector, places);
                    }
                    vector.clear();
                }
            }
        }
    }

    /** Adds that the array itself starts at a whole vector. Local arrays do. */
    private Optional<Set<Expr>> withStart(Family family, int lanes, Set<Expr> conditions) {
        if (!kernel.isTuned() && !conditions.isEmpty()) {
            return Optional.empty();
        }
        Set<Expr> all = new LinkedHashSet<>(conditions);
        int units = lanes * family.type.bytes() / family.memory.unit().bytes();
        kernel.arrays().stream()
                .filter(array -> array.memory().equals(family.memory))
                .forEach(array -> all.add(isMultiple(array.offset().read(), units)));
        return Optional.of(all);
    }

    /**
     * What makes an index a multiple of the lanes, if launches are likely to meet it. Pitches and sizes tend to be round
     * numbers. An argument that is merely added to an index, such as a pivot, is as likely as not to be odd.
     */
    static Optional<Set<Expr>> toAlign(KernelIr kernel, Polynomial index, int lanes) {
        Set<Expr> conditions = new LinkedHashSet<>();
        for (Map.Entry<Polynomial.Product, Integer> term : index.terms().entrySet()) {
            int missing = lanes >> Math.min(Integer.numberOfTrailingZeros(term.getValue()), Integer.SIZE - 1);
            if (missing <= 1) {
                continue;
            }
            Set<Expr> factors = term.getKey().factors();
            List<Expr> known = factors.stream()
                    .filter(factor -> isPitch(kernel, factor, index, term.getValue()))
                    .toList();
            if (known.isEmpty()) {
                return Optional.empty();
            }
            Expr product =
                    known.stream().map(Expr::toInt).reduce(Exprs.ofInt(1), (a, b) -> Exprs.binary(Op.MULTIPLY, a, b));
            Expr condition = isMultiple(product, missing);
            for (int axis = 1; axis < 3 && !kernel.hasGroups(); axis++) {
                if (factors.contains(Builtin.ITEM_ON_AXIS.on(axis))) {
                    condition = Exprs.or(
                            condition, Builtin.RANGE_SIZE_ON_AXIS.on(axis).is(Op.EQUAL, 1));
                }
            }
            conditions.add(condition);
        }
        return Optional.of(conditions);
    }

    private static boolean isPitch(KernelIr kernel, Expr factor, Polynomial index, int coefficient) {
        boolean isScalar = kernel.arguments().stream()
                .anyMatch(argument -> argument instanceof Argument.Scalar scalar
                        && Exprs.reads(factor).anyMatch(scalar.variable()::equals));
        return ScalarEvolution.isKnownAtLaunch(factor)
                && factor.walk()
                        .allMatch(part ->
                                !(part instanceof Expr.Query query) || query.builtin() == Builtin.RANGE_SIZE_ON_AXIS)
                && (!isScalar
                        || Math.abs(coefficient) > 1
                        || !index.coefficientOf(factor).isConstant());
    }

    private static Expr isMultiple(Expr value, int of) {
        return of == 1
                ? Exprs.TRUE
                : Exprs.binary(Op.AND, value, Exprs.integer(value.type(), of - 1))
                        .is(Op.EQUAL, 0);
    }

    private static void load(
            Family family, int start, int lanes, NavigableMap<Integer, Member> vector, List<List<Stmt>> places) {
        Map.Entry<Integer, Member> first =
                Collections.min(vector.entrySet(), Comparator.comparingInt(member -> member.getValue().place));
        Origin origin = first.getValue().stmt.origin();
        Address at = moved(first.getValue().address, start - first.getKey());
        boolean isGuarded = !family.guard.equals(Exprs.TRUE);
        List<Variable> parts = Stream.generate(() -> new Variable(
                        at.memory().name() + "_lane",
                        at.type(),
                        isGuarded ? Variable.Kind.MUTABLE : Variable.Kind.VALUE))
                .limit(lanes)
                .toList();
        List<Stmt> result = new ArrayList<>();
        Stmt load = new Stmt.LoadVector(origin, parts, at);
        if (isGuarded) {
            parts.forEach(part -> result.add(new Stmt.Assign(origin, part, Exprs.zero(at.type()))));
        }
        result.add(isGuarded ? Stmts.when(origin, family.guard, load) : load);
        vector.forEach((offset, member) -> {
            Variable target = ((Stmt.Assign) member.stmt).target();
            result.add(new Stmt.Assign(
                    member.stmt.origin(),
                    target,
                    as(target.type(), parts.get(offset - start).read())));
            places.set(member.place, List.of());
        });
        places.set(first.getValue().place, result);
    }

    private static void store(Family family, int start, NavigableMap<Integer, Member> vector, List<List<Stmt>> places) {
        Map.Entry<Integer, Member> last =
                Collections.max(vector.entrySet(), Comparator.comparingInt(member -> member.getValue().place));
        Origin origin = last.getValue().stmt.origin();
        Address at = moved(last.getValue().address, start - last.getKey());
        List<Expr> values = new ArrayList<>();
        for (Member member : vector.values()) {
            List<Stmt> held = new ArrayList<>();
            Expr value = ((Stmt.Store) member.stmt).value();
            Expr anywhere = family.guard.equals(Exprs.TRUE) ? value : Exprs.speculated(value);
            values.add(as(at.type(), Stmts.hold(held, member.stmt.origin(), "held", anywhere)));
            places.set(member.place, held);
        }
        Stmt store = new Stmt.StoreVector(origin, at, values);
        int place = last.getValue().place;
        places.set(
                place,
                Stmts.concat(
                        places.get(place),
                        List.of(family.guard.equals(Exprs.TRUE) ? store : Stmts.when(origin, family.guard, store))));
    }

    private static Address moved(Address at, int elements) {
        return at.at(Exprs.binary(Op.ADD, at.index(), Exprs.integer(at.index().type(), elements)));
    }

    private static Expr as(Type type, Expr bits) {
        return bits.type().equals(type) ? bits : Exprs.bitcast(bits);
    }
}
