package dev.weft.processor.analysis;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Signature;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the run time is told of a kernel and its twin alike, whatever the target.
 *
 * @param features each with the first place that uses it
 */
public record KernelSummary(
        Map<Feature, Origin> features,
        Set<Memory> read,
        Set<Memory> written,
        Set<Memory> trusted,
        Optional<AssumedWidth> assumedWidth) {

    /** As {@code dev.weft.spi.KernelDescription.Feature}. */
    public enum Feature {
        GROUPS,
        COOPERATION,
        SUB_GROUPS,
        FP64,
        INT64_ATOMICS,
        INT_X,
        FAST_MATH,
        ZEROED_LOCAL_ARRAYS,
        FLOATING_GROUP_OPERATIONS
    }

    /** Accesses are taken from the kernel as written, because the reference device makes them all. */
    public static KernelSummary of(KernelIr written, KernelIr optimised, Optional<AssumedWidth> assumedWidth) {
        return new KernelSummary(
                features(optimised, MemoryUse.in(optimised.body(), Memory.Space::isLocal)),
                MemoryUse.read(written.body()),
                MemoryUse.written(written.body()),
                BarrierSlice.of(written.body(), Scope.SUB_GROUP).trusted(),
                assumedWidth);
    }

    public KernelSummary trusting(Set<Memory> more) {
        Set<Memory> all = new HashSet<>(trusted);
        all.addAll(more);
        return new KernelSummary(features, read, written, all, assumedWidth);
    }

    public boolean uses(Feature feature) {
        return features.containsKey(feature);
    }

    private static Map<Feature, Origin> features(KernelIr kernel, List<Memory> localArrays) {
        Map<Feature, Origin> features = new EnumMap<>(Feature.class);
        Map<Routine, Optional<Origin>> doubles = new HashMap<>();
        Stmts.walk(kernel.body()).forEach(stmt -> {
            if (stmt instanceof Stmt.Collective collective) {
                features.putIfAbsent(Feature.COOPERATION, stmt.origin());
                if (collective.scope() == Scope.SUB_GROUP) {
                    features.putIfAbsent(Feature.SUB_GROUPS, stmt.origin());
                }
            }
            if (Stmts.operands(stmt).stream().anyMatch(KernelSummary::asksOfSubGroups)) {
                features.putIfAbsent(Feature.SUB_GROUPS, stmt.origin());
            }
            if (stmt instanceof Stmt.Atomic atomic && atomic.address().element().bytes() == Long.BYTES) {
                features.putIfAbsent(Feature.INT64_ATOMICS, stmt.origin());
            }
            if (stmt instanceof Stmt.Store store && isPartialResult(store.address())) {
                features.putIfAbsent(Feature.FLOATING_GROUP_OPERATIONS, stmt.origin());
            }
            firstDouble(stmt, doubles).ifPresent(origin -> features.putIfAbsent(Feature.FP64, origin));
        });
        localArrays.stream()
                .filter(array -> asksOfSubGroups(array.length()))
                .forEach(array -> features.putIfAbsent(Feature.SUB_GROUPS, array.declaration()));

        Signature signature = kernel.signature();
        Map<Feature, Boolean> declared = Map.of(
                Feature.GROUPS,
                signature.groups(),
                Feature.FAST_MATH,
                signature.options().fastMath(),
                Feature.ZEROED_LOCAL_ARRAYS,
                signature.groups() && signature.options().checked(),
                Feature.FP64,
                kernel.arguments().stream().anyMatch(KernelSummary::isDouble));
        declared.forEach((feature, used) -> features.computeIfAbsent(feature, _ -> used ? kernel.origin() : null));
        features.computeIfAbsent(Feature.INT_X, _ -> kernel.needsIntX());
        return features;
    }

    /** Reductions and scans, unlike broadcasts, keep a value for each sub-group. */
    private static boolean isPartialResult(Address address) {
        return address.memory().space() == Memory.Space.AGREED
                && address.type().isFloating()
                && !(address.memory().length() instanceof Expr.Constant);
    }

    private static boolean asksOfSubGroups(Expr expr) {
        return expr.has(
                part -> part instanceof Expr.Query query && query.builtin().is(Builtin.Trait.OF_SUB_GROUPS));
    }

    private static boolean isDouble(Argument argument) {
        return switch (argument) {
            case Argument.Scalar scalar -> scalar.variable().type() == Type.DOUBLE;
            case Argument.Array array -> array.memory().unit() == Primitive.DOUBLE;
        };
    }

    private static Optional<Origin> firstDouble(Stmt stmt, Map<Routine, Optional<Origin>> known) {
        List<Expr> expressions =
                Stmts.operands(stmt).stream().flatMap(Expr::walk).toList();
        if (expressions.stream().anyMatch(expr -> expr.type() == Type.DOUBLE)
                || Stmts.address(stmt)
                        .filter(address -> address.type() == Type.DOUBLE)
                        .isPresent()) {
            return Optional.of(stmt.origin());
        }
        for (Expr expr : expressions) {
            if (expr instanceof Expr.Call(Routine routine, List<Expr> _)) {
                if (!known.containsKey(routine)) {
                    known.put(
                            routine,
                            Stmts.walk(routine.body())
                                    .flatMap(inner -> firstDouble(inner, known).stream())
                                    .findFirst());
                }
                Optional<Origin> inside = known.getOrDefault(routine, Optional.empty());
                if (inside.isPresent()) {
                    return routine.isLibrary() ? Optional.of(stmt.origin()) : inside;
                }
            }
        }
        return Optional.empty();
    }
}
