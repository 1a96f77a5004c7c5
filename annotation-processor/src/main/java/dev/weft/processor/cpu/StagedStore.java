package dev.weft.processor.cpu;

import dev.weft.processor.analysis.Formulas;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A stencil in two halves, each to be run for a batch of items: one that leaves its results in an array of doubles, and
 * one that stores them. The JIT will not vectorise a loop that stores to a {@code float[]} and loads from one at another
 * index, since the two might be one array. Items run in no promised order, so a store may wait for other items' loads.
 *
 * @param aliases another name for its array for each load. Otherwise the JIT shares loads between neighbouring items,
 *     and then cannot vectorise them.
 */
public record StagedStore(Memory stage, Map<Memory, Memory> aliases, List<Stmt> compute, List<Stmt> store) {

    /** Takes a body whose positions are defined. */
    static Optional<StagedStore> of(List<Stmt> body, CpuCosts costs) {
        List<Stmt> before = body.subList(0, body.size() - 1);
        if (!(body.getLast() instanceof Stmt.Store(Origin origin, Address target, Expr value))
                || !before.stream().allMatch(Stmt.Assign.class::isInstance)
                || !Stmts.walk(body).flatMap(Stmts::memories).allMatch(StagedStore::isGlobalFloats)
                || floatOperations(body) > costs.stagedOperations()
                || !isRounded(value, before)) {
            return Optional.empty();
        }
        Formulas formulas = new Formulas(body);
        Optional<Expr> index = formulas.of(target.index());
        List<Optional<Expr>> loaded = Stmts.expressions(body)
                .filter(Expr.Load.class::isInstance)
                .map(load -> formulas.of(load.operands().getFirst()))
                .toList();
        if (index.isEmpty()
                || loaded.contains(Optional.empty())
                || loaded.stream().allMatch(index::equals)) {
            return Optional.empty();
        }

        Memory stage = Memory.of("stage", Memory.Space.LOCAL, Primitive.DOUBLE, Exprs.ofLong(costs.stagedItems()));
        Address slot = new Address(stage, Primitive.DOUBLE, Builtin.LOCAL_INDEX.query());
        Stmt keep = new Stmt.Store(origin, slot, Exprs.convert(Type.DOUBLE, value));
        Stmt store = new Stmt.Store(origin, target.at(index.get()), Exprs.convert(Type.FLOAT, new Expr.Load(slot)));
        Map<Memory, Memory> aliases = new LinkedHashMap<>();
        List<Stmt> compute =
                Stmts.rewriteExpressions(Stmts.concat(before, List.of(keep)), expr -> aliased(expr, aliases));
        return Optional.of(new StagedStore(stage, aliases, compute, List.of(store)));
    }

    private static long floatOperations(List<Stmt> body) {
        return Stmts.expressions(body)
                .filter(expr -> expr.type().isFloating() && !expr.operands().isEmpty())
                .count();
    }

    private static boolean isGlobalFloats(Memory memory) {
        return memory.isGlobal() && memory.unit() == Primitive.FLOAT;
    }

    /** Only a signalling NaN would come back from a double with other bits, and arithmetic never gives one. */
    private static boolean isRounded(Expr value, List<Stmt> before) {
        if (value instanceof Expr.Read(Variable variable)) {
            return Stmts.walk(before, Stmt.Assign.class)
                    .filter(assign -> assign.target().equals(variable))
                    .reduce((_, later) -> later)
                    .filter(last -> isRounded(last.value(), List.of()))
                    .isPresent();
        }
        return value instanceof Expr.Apply apply && (apply.op().isInfix() || apply.op() == Op.FMA);
    }

    private static Expr aliased(Expr expr, Map<Memory, Memory> aliases) {
        if (!(expr instanceof Expr.Load(Address address)) || aliases.containsKey(address.memory())) {
            return expr;
        }
        Memory array = address.memory();
        Memory alias = Memory.of(array.name(), array.space(), array.unit(), array.length());
        aliases.put(alias, array);
        return new Expr.Load(new Address(alias, address.element(), address.index()));
    }
}
