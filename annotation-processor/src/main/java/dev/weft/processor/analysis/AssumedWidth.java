package dev.weft.processor.analysis;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The sizes of sub-group that a kernel is written for, although it neither asks for one nor reads it.
 *
 * @param most {@link Integer#MAX_VALUE} if wider ones do no harm
 * @param origin the operation that shows it
 */
public record AssumedWidth(int least, int most, Origin origin) {
    /** What a kernel usually gets, and so was most likely tried with. */
    private static final int WARP = 32;

    private static final int ANY = Integer.MAX_VALUE;
    private static final Set<String> RELATIVE = Set.of("shuffleDown", "shuffleUp", "shuffleXor");

    /**
     * Takes the kernel's outline, in which every shuffle and ballot is the user's.
     *
     * @param calls the methods of {@code SubGroup} that it calls
     */
    public static Optional<AssumedWidth> of(KernelIr outline, Set<String> calls) {
        return Stream.concat(new Shuffles(outline, calls).width().stream(), ofBallots(outline.body()))
                .reduce(AssumedWidth::and);
    }

    private AssumedWidth and(AssumedWidth other) {
        int both = Math.max(least, other.least);
        return new AssumedWidth(
                both, Math.max(both, Math.min(most, other.most)), least == both ? origin : other.origin);
    }

    /** A ballot that is cut to an {@code int} has room for 32 lanes, and one compared with n ones has n. */
    private static Stream<AssumedWidth> ofBallots(List<Stmt> body) {
        Set<Variable> masks = new HashSet<>();
        List<AssumedWidth> widths = new ArrayList<>();
        Stmts.walk(body).forEach(stmt -> {
            if (stmt instanceof Stmt.Ballot || (stmt instanceof Stmt.Assign assign && isMask(assign.value(), masks))) {
                masks.addAll(Stmts.targets(stmt));
            }
            Stmts.operands(stmt).stream().flatMap(Expr::walk).forEach(expr -> {
                if (expr instanceof Expr.Apply apply && isMask(apply.first(), masks)) {
                    if (apply.op() == Op.CONVERT && apply.type() == Type.INT) {
                        widths.add(new AssumedWidth(1, WARP, stmt.origin()));
                    } else if ((apply.op() == Op.EQUAL || apply.op() == Op.NOT_EQUAL)
                            && apply.second() instanceof Expr.Constant full) {
                        long bits = full.type() == Type.INT ? Integer.toUnsignedLong((int) full.bits()) : full.bits();
                        int ones = Long.bitCount(bits);
                        if (ones >= 8 && Integer.bitCount(ones) == 1 && (bits & (bits + 1)) == 0) {
                            widths.add(new AssumedWidth(ones, ones, stmt.origin()));
                        }
                    }
                }
            });
        });
        return widths.stream();
    }

    private static boolean isMask(Expr expr, Set<Variable> masks) {
        return (expr instanceof Expr.Apply apply && apply.op() == Op.CONVERT)
                ? isMask(apply.first(), masks)
                : expr instanceof Expr.Read(Variable variable) && masks.contains(variable);
    }

    /** Tries the shuffles at each width. */
    private static final class Shuffles {
        private final KernelIr kernel;
        private final Set<String> calls;
        private final Map<Variable, Integer> shuffled = new HashMap<>();
        private final List<Stmt> slice;

        Shuffles(KernelIr kernel, Set<String> calls) {
            this.kernel = kernel;
            this.calls = calls;
            int known;
            do {
                known = shuffled.size();
                Stmts.walk(kernel.body())
                        .filter(stmt ->
                                stmt instanceof Stmt.Shuffle || (stmt instanceof Stmt.Assign && readsShuffled(stmt)))
                        .forEach(
                                stmt -> shuffled.putIfAbsent(Stmts.targets(stmt).getFirst(), shuffled.size()));
            } while (shuffled.size() > known);
            // A branch on a shuffled value is a use of it, and stays in the slice only with what it decides.
            Set<Stmt> steered = Collections.newSetFromMap(new IdentityHashMap<>());
            List<Stmt> uses =
                    Stmts.walk(kernel.body()).filter(this::readsShuffled).toList();
            boolean jumps =
                    uses.stream().anyMatch(use -> !Flow.escapes(List.of(use)).isEmpty());
            Stmts.walk(jumps ? kernel.body() : uses).forEach(steered::add);
            slice = ControlSlice.cut(
                    kernel.body(),
                    stmt -> steered.contains(stmt)
                            || Stmts.targets(stmt).stream().anyMatch(shuffled::containsKey));
        }

        private boolean readsShuffled(Stmt stmt) {
            return Stmts.reads(stmt).anyMatch(shuffled::containsKey);
        }

        private ShuffleTrial trial(int width, int block) {
            return new ShuffleTrial(slice, kernel.options(), shuffled, width, block);
        }

        /**
         * The least is the narrowest width at which no stray value is used or, failing that, at which every shuffle moves
         * something. A ladder, which shuffles its own results by growing or shrinking steps, needs all of its steps.
         */
        Optional<AssumedWidth> width() {
            ShuffleTrial widest = trial(ShuffleTrial.WIDEST, ShuffleTrial.WIDEST);
            // Of a ladder whose steps only a launch knows, the best guess is that it was written for a warp.
            Optional<Stmt.Shuffle> open = widest.unknown.stream()
                    .filter(shuffle -> RELATIVE.contains(shuffle.operation()) && readsShuffled(shuffle))
                    .findFirst();
            if (open.isPresent()) {
                return Optional.of(new AssumedWidth(WARP, ANY, open.get().origin()));
            }
            SortedMap<Integer, Origin> reaches = widest.reaches;
            if (reaches.isEmpty()) {
                return Optional.empty();
            }
            Map.Entry<Integer, Origin> furthest = reaches.lastEntry();
            int reach = furthest.getKey();
            boolean ladder = reaches.tailMap(2).size() > 1 && isChained();
            int least = IntStream.iterate(ladder ? reach : 1, width -> width <= ShuffleTrial.WIDEST, width -> 2 * width)
                    .filter(width -> trial(width, width).isClean())
                    .findFirst()
                    .orElse(reach);
            if (least == 1) {
                return Optional.empty();
            }
            // Below a warp, the narrow width must be plainly meant, since the kernel would otherwise get a warp.
            boolean exact = least >= WARP
                    ? !Set.of("shuffle").containsAll(calls) || isSpoiltByMoreThan(least)
                    : ladder && !expectsMoreThan(least) && isSpoiltByMoreThan(least);
            return Optional.of(new AssumedWidth(least, exact ? least : ANY, furthest.getValue()));
        }

        /** Also through a private array, whose contents are not followed. */
        private boolean isChained() {
            return Stmts.walk(slice, Stmt.Shuffle.class)
                    .anyMatch(shuffle -> readsShuffled(shuffle)
                            || Exprs.loads(shuffle.value()).anyMatch(memory -> memory.space() == Memory.Space.PRIVATE));
        }

        /** Whether two such sub-groups side by side would do otherwise than one of twice the width. */
        private boolean isSpoiltByMoreThan(int width) {
            ShuffleTrial apart = trial(width, width);
            ShuffleTrial together = trial(2 * width, width);
            return !apart.users.equals(together.users) || !apart.misled.equals(together.misled);
        }

        /** Whether something else speaks of more lanes, such as {@code lane() < width}, or of whole sub-groups. */
        private boolean expectsMoreThan(int width) {
            Formulas formulas = new Formulas(kernel.body());
            return !Set.of("shuffle", "broadcast", "lane", "index").containsAll(calls)
                    || Stmts.expressions(kernel.body())
                            .anyMatch(expr -> expr instanceof Expr.Apply apply
                                    && (apply.op().is(Op.Trait.COMPARISON) || apply.op() == Op.DIVIDE)
                                    && apply.op() != Op.IN_BOUNDS
                                    && apply.second() instanceof Expr.Constant limit
                                    && limit.bits() >= width
                                    && formulas.of(apply.first()).equals(Optional.of(Builtin.LANE.query())));
        }
    }
}
