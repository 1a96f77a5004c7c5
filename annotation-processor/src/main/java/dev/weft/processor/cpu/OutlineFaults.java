package dev.weft.processor.cpu;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.legalize.Positions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes each fault a call of a cold routine, so that only the lane that has failed works out the report. */
final class OutlineFaults {
    private OutlineFaults() {}

    static KernelIr apply(KernelIr kernel) {
        Variable item = new Variable("item", Type.INT, Variable.Kind.PARAMETER);
        Expr index = Positions.serial(kernel).expand(Builtin.ITEM_INDEX.query());
        Stmt answer = new Stmt.Return(kernel.origin(), LockstepPasses.inStrip(index, kernel, item.read()));
        Routine itemIndex = new Routine("item_index", Routine.Kind.COLD, List.of(item), List.of(answer), Type.LONG);
        return kernel.withBody(Stmts.map(
                kernel.body(), stmt -> stmt instanceof Stmt.Fault fault ? outline(fault, itemIndex) : stmt));
    }

    private static Stmt outline(Stmt.Fault fault, Routine itemIndex) {
        Origin origin = fault.origin();
        Map<Expr, Variable> parameters = new LinkedHashMap<>();
        Expr item = fault.item().equals(Builtin.ITEM_INDEX.query())
                ? itemIndex.call(Builtin.LOCAL_INDEX.query())
                : fault.item();
        Stmt report = Stmts.mapOperands(
                new Stmt.Fault(origin, fault.site(), item, fault.value(), fault.limit(), false),
                operand -> passed(operand, parameters));
        List<Stmt> body = List.of(report, new Stmt.Return(origin, Exprs.FALSE));
        Routine routine =
                new Routine("report", Routine.Kind.COLD, List.copyOf(parameters.values()), body, Type.BOOLEAN);
        return new Stmt.Perform(origin, new Expr.Call(routine, List.copyOf(parameters.keySet())));
    }

    /** The expression, with a parameter for each part that only the caller knows. */
    private static Expr passed(Expr expr, Map<Expr, Variable> parameters) {
        boolean isCallers = expr instanceof Expr.Read(Variable variable)
                ? !variable.isParameter()
                : expr instanceof Expr.Query || expr instanceof Expr.Load;
        return isCallers
                ? parameters
                        .computeIfAbsent(expr, _ -> new Variable("operand", expr.type(), Variable.Kind.PARAMETER))
                        .read()
                : expr.mapOperands(operand -> passed(operand, parameters));
    }
}
