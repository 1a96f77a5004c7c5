package dev.weft.processor.gpu;

import dev.weft.processor.analysis.Polynomial;
import dev.weft.processor.analysis.ScalarEvolution;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** How a {@code WorkItem} kernel's accesses to global memory move from one item to the next. */
public final class AccessPattern {
    private static final int NARROW = 16;
    private static final int SQUARISH = 32;
    private static final int WIDE = 64;

    private final KernelIr kernel;
    private final List<Access> accesses = new ArrayList<>();

    /** {@code stmt} is the statement that makes it. */
    record Access(Stmt stmt, Address address, Polynomial index, boolean isInLoop) {
        boolean writes() {
            return !(stmt instanceof Stmt.LoadVector) && Stmts.address(stmt).equals(Optional.of(address));
        }

        /** In elements. What the index gains through loaded values, quotients and the like does not count. */
        Polynomial stride(int axis) {
            return index.coefficientOf(Builtin.ITEM_ON_AXIS.on(axis));
        }

        /** Whether neighbours along the axis touch neighbouring memory. */
        boolean isDense(int axis) {
            Polynomial stride = stride(axis);
            return stride.isConstant() && stride.constant() > 0 && bytes(axis) <= 2 * Type.Vector.BYTES;
        }

        long bytes(int axis) {
            return (long) stride(axis).constant() * address.step();
        }

        boolean isScattered(int axis) {
            return !stride(axis).isConstant();
        }
    }

    AccessPattern(KernelIr kernel) {
        this.kernel = kernel;
        Set<Stmt> looped = Collections.newSetFromMap(new IdentityHashMap<>());
        Stmts.walk(kernel.body(), Stmt.Loop.class)
                .flatMap(loop -> Stmts.walk(loop.body()))
                .forEach(looped::add);
        ScalarEvolution forms = new ScalarEvolution(kernel);
        forms.visit(
                kernel.body(),
                stmt -> Stmts.addresses(stmt)
                        .filter(at -> at.memory().isGlobal())
                        .forEach(
                                at -> accesses.add(new Access(stmt, at, forms.of(at.index()), looped.contains(stmt)))));
    }

    /** How many threads along x suit a range of several axes, unless that is as many as there can be. */
    public static OptionalInt groupWidth(KernelIr kernel) {
        return kernel.hasGroups() || !asksForY(kernel) ? OptionalInt.empty() : new AccessPattern(kernel).groupWidth();
    }

    static boolean asksForY(KernelIr kernel) {
        return Stmts.expressions(kernel.body()).anyMatch(Builtin.ITEM_ON_AXIS.on(1)::equals);
    }

    /** Rows in one group let a warp's strided accesses share sectors, and let the cache serve what rows have in common. */
    private OptionalInt groupWidth() {
        if (all().anyMatch(access -> access.isScattered(0) && access.isDense(1))) {
            return OptionalInt.of(NARROW);
        }
        if (all().anyMatch(access ->
                access.isInLoop && access.isDense(0) && access.stride(1).terms().isEmpty())) {
            return OptionalInt.of(SQUARISH);
        }
        boolean readsOtherRows = all().anyMatch(
                        one -> all().anyMatch(other -> one.address.memory().equals(other.address.memory())
                                && !one.index.minus(other.index).isConstant()));
        return readsOtherRows ? OptionalInt.of(WIDE) : OptionalInt.empty();
    }

    Stream<Access> all() {
        return accesses.stream();
    }

    /** Whether the accesses of neighbours along x would make up aligned vectors. */
    boolean makesVectors(Access access) {
        Polynomial start = access.index.minus(access.stride(0).times(Polynomial.of(Builtin.ITEM_ON_AXIS.on(0))));
        int lanes = Type.Vector.BYTES / access.address.element().bytes();
        return access.isDense(0)
                && !(access.stmt instanceof Stmt.Atomic && access.writes())
                && Math.floorMod(start.constant(), lanes) < access.stride(0).constant()
                && VectorizeAccesses.toAlign(kernel, start.withoutConstant(), lanes)
                        .isPresent();
    }
}
