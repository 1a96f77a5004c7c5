package dev.weft.processor.analysis;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How many low bits are zero in every value that an integer expression can have, and what a launch can do to add more. */
public final class KnownBits {
    private final Map<Variable, Integer> ofVariables = new HashMap<>();

    private final Map<Variable, List<Stmt>> assignments;

    public KnownBits(List<Stmt> body) {
        assignments = Stmts.assignments(body);
        assignments.keySet().forEach(target -> ofVariables.put(target, Long.SIZE));
        Map<Variable, Integer> before;
        do {
            before = new HashMap<>(ofVariables);
            assignments.forEach((target, places) -> places.forEach(stmt -> ofVariables.merge(
                    target, stmt instanceof Stmt.Assign assign ? lowZeros(assign.value()) : 0, Math::min)));
        } while (!ofVariables.equals(before));
    }

    /** Whether the mask can find no bit set in the value. */
    public boolean clears(Expr value, Expr.Constant mask) {
        return Long.SIZE - Long.numberOfLeadingZeros(mask.bits()) <= lowZeros(value);
    }

    public int lowZeros(Expr expr) {
        if (!expr.type().isInteger()) {
            return 0;
        }
        return switch (expr) {
            case Expr.Constant constant -> Long.numberOfTrailingZeros(constant.bits());
            case Expr.Read read -> ofVariables.getOrDefault(read.variable(), 0);
            case Expr.Select select -> Math.min(lowZeros(select.ifTrue()), lowZeros(select.ifFalse()));
            case Expr.Apply apply ->
                switch (apply.op()) {
                    case CONVERT -> lowZeros(apply.first());
                    case SHIFT_LEFT ->
                        Math.min(
                                Long.SIZE,
                                lowZeros(apply.first())
                                        + (apply.second() instanceof Expr.Constant count
                                                ? (int) count.bits()
                                                        & (apply.type().bits() - 1)
                                                : 0));
                    case ADD, ADD_EXACT, SUBTRACT, SUBTRACT_EXACT, OR, XOR ->
                        Math.min(lowZeros(apply.first()), lowZeros(apply.second()));
                    case MULTIPLY, MULTIPLY_EXACT ->
                        Math.min(Long.SIZE, lowZeros(apply.first()) + lowZeros(apply.second()));
                    default -> 0;
                };
            default -> 0;
        };
    }

    /** Arguments and sizes such that, if the mask finds no bit set in them, it finds none in the value. The mask is of low bits. */
    public Optional<Set<Expr>> toClear(Expr value, Expr.Constant mask, SearchBudget budget) {
        return new Search(mask, budget).toClear(value);
    }

    /** The supposed variables are those whose assignments are being looked at, and which count as clear meanwhile. */
    private final class Search {
        private final Expr.Constant mask;
        private final SearchBudget budget;
        private final Set<Variable> supposed = new HashSet<>();

        Search(Expr.Constant mask, SearchBudget budget) {
            this.mask = mask;
            this.budget = budget;
        }

        Optional<Set<Expr>> toClear(Expr value) {
            if (!value.type().isInteger()) {
                return Optional.empty();
            }
            return clears(value, mask)
                    ? Optional.of(Set.of())
                    : budget.spend(() -> switch (value) {
                        case Expr.Read(Variable variable) ->
                            variable.isParameter() ? Optional.of(Set.of(value)) : ofVariable(variable);
                        case Expr.Query query
                        when query.builtin() == Builtin.RANGE_SIZE_ON_AXIS -> Optional.of(Set.of(value));
                        case Expr.Select select -> all(List.of(select.ifTrue(), select.ifFalse()));
                        case Expr.Apply apply ->
                            switch (apply.op().wrapping()) {
                                case CONVERT, SHIFT_LEFT -> toClear(apply.first());
                                case ADD, SUBTRACT -> all(apply.operands());
                                case MULTIPLY -> toClear(apply.second()).or(() -> toClear(apply.first()));
                                // An array that is read as a wider type starts at its offset, shifted.
                                case SHIFT_RIGHT ->
                                    apply.first() instanceof Expr.Read(Variable shifted)
                                                    && shifted.isParameter()
                                                    && apply.second() instanceof Expr.Constant
                                            ? Optional.of(Set.of(value))
                                            : Optional.empty();
                                default -> Optional.empty();
                            };
                        default -> Optional.empty();
                    });
        }

        private Optional<Set<Expr>> ofVariable(Variable variable) {
            List<Stmt> places = assignments.getOrDefault(variable, List.of());
            if (!places.stream().allMatch(Stmt.Assign.class::isInstance)) {
                return Optional.empty();
            } else if (!supposed.add(variable)) {
                return Optional.of(Set.of());
            }
            Optional<Set<Expr>> needed = all(
                    places.stream().map(stmt -> ((Stmt.Assign) stmt).value()).toList());
            supposed.remove(variable);
            return needed;
        }

        private Optional<Set<Expr>> all(List<Expr> values) {
            Set<Expr> needed = new LinkedHashSet<>();
            for (Expr value : values) {
                if (toClear(value).map(needed::addAll).isEmpty()) {
                    return Optional.empty();
                }
            }
            return Optional.of(needed);
        }
    }
}
