package dev.weft.processor.version;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Type;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A condition on values that all items share, as the host can test it, provided that the demands are met. */
record HostPredicate(Expr condition, Preconditions demands) {
    static Optional<HostPredicate> of(Expr condition, SymbolicBounds known) {
        boolean compound = condition instanceof Expr.Apply || condition instanceof Expr.Select;
        if (condition.type() != Type.BOOLEAN || !(compound || condition instanceof Expr.Constant)) {
            return Optional.empty();
        }
        Map<Expr, Expr> onHost = new HashMap<>();
        Preconditions demands = Preconditions.NONE;
        for (Expr operand : condition.operands()) {
            Optional<HostPredicate> part = operand.type().isInteger()
                    ? known.of(operand)
                            .filter(Bounds::isPoint)
                            .map(value -> new HostPredicate(value.low(), value.demands()))
                    : of(operand, known);
            if (part.isEmpty()) {
                return part;
            }
            onHost.put(operand, part.get().condition());
            demands = demands.and(part.get().demands());
        }
        return Optional.of(
                new HostPredicate(condition.mapOperands(operand -> onHost.getOrDefault(operand, operand)), demands));
    }
}
