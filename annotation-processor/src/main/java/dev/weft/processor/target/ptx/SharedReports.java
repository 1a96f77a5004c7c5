package dev.weft.processor.target.ptx;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Lets the checks of one statement list share the code that reports, if they are of the same array. Any more sharing slows
 * the kernel: the assembler takes a block that is reached from a loop and from what follows it for the place where a warp
 * comes together again, and it loads a call's arguments on the way to the check.
 */
final class SharedReports {
    private final Assembly code;
    private final PtxExpressions expressions;
    private final List<Runnable> deferred = new ArrayList<>();

    /** A call and then a jump. Of the operands it has only those that the launch decides. */
    record Kind(Routine routine, List<Optional<Expr>> operands, String exit) {}

    /** Where its code starts, and the call with variables for the other operands. */
    record Report(String label, Expr.Call call) {}

    SharedReports(Assembly code, PtxExpressions expressions) {
        this.code = code;
        this.expressions = expressions;
    }

    /** Emits the jump to a report, which it adds to the open ones unless it is among them. */
    void jump(Expr.Call call, String exit, Map<Kind, Report> open) {
        Kind kind = new Kind(
                call.routine(),
                call.operands().stream()
                        .map(operand -> Optional.of(operand).filter(SharedReports::isOfLaunch))
                        .toList(),
                exit);
        Report report = open.computeIfAbsent(kind, _ -> defer(call, exit));
        for (int i = 0; i < call.operands().size(); i++) {
            if (kind.operands.get(i).isEmpty()) {
                expressions.into(
                        expressions.operand(report.call.operands().get(i)),
                        call.operands().get(i));
            }
        }
        code.emit("bra", report.label);
    }

    private static boolean isOfLaunch(Expr operand) {
        return !(operand instanceof Expr.Constant)
                && Exprs.reads(operand).allMatch(Variable::isParameter)
                && !Exprs.hasLoad(operand);
    }

    private Report defer(Expr.Call first, String exit) {
        List<Expr> operands = first.operands().stream()
                .map(operand -> isOfLaunch(operand)
                        ? operand
                        : Variable.mutable("reported", operand.type()).read())
                .toList();
        Report report = new Report(code.fresh("report"), new Expr.Call(first.routine(), operands));
        deferred.add(() -> {
            code.place(report.label);
            expressions.operand(report.call);
            code.emit("bra", exit);
        });
        return report;
    }

    /** Emits the reports, where control cannot run into them. */
    void finish() {
        deferred.forEach(Runnable::run);
    }
}
