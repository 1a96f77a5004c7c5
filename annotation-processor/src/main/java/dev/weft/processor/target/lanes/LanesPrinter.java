package dev.weft.processor.target.lanes;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.cpu.LockstepPasses;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes the declarations and the statements of a kernel in lockstep. */
final class LanesPrinter {
    private static final int FORMAT = 1;

    private final KernelIr kernel;
    private final List<Memory> memories;
    private final List<Routine> routines;
    private final LanesExpressions expressions;
    private final Map<Label, Integer> labels = new HashMap<>();
    private final StringBuilder text = new StringBuilder();
    private int depth;

    LanesPrinter(KernelIr kernel) {
        this.kernel = kernel;
        memories = List.copyOf(MemoryUse.all(Routine.withCallees(kernel.body())));
        routines = List.copyOf(Routine.calledBy(kernel.body()));
        expressions = new LanesExpressions(kernel.words(), memories, routines);
    }

    String write() {
        line("weft-lanes " + FORMAT);
        memories.forEach(memory -> line("memory " + memory.unit().keyword() + " " + source(memory)));
        for (Routine routine : routines) {
            List<Expr> parameters =
                    routine.parameters().stream().map(Variable::read).toList();
            block(
                    "routine " + routine.result() + " " + parameters.size() + expressions.all(parameters),
                    routine.body());
        }
        block("kernel", kernel.body());
        return text.toString();
    }

    private String source(Memory memory) {
        int local = kernel.abi().localArrays().indexOf(memory);
        return switch (memory.space()) {
            case GLOBAL -> {
                Argument.Array array = kernel.argument(memory).orElseThrow();
                yield "argument " + kernel.arrays().indexOf(array) + " "
                        + kernel.words().indexOf(array.offset());
            }
            case LOCAL, AGREED -> local < 0 ? "mailbox" : "local " + local + " " + memory.unitsPerElement();
            case PRIVATE -> "private " + memory.fixedLength();
            case CONSTANT ->
                memory.contents().stream()
                        .map(element -> " " + element.bits())
                        .collect(Collectors.joining(
                                "", "table " + memory.contents().size(), ""));
        };
    }

    private void line(String line) {
        text.append(" ".repeat(depth)).append(line).append('\n');
    }

    private void block(String heading, List<Stmt> body) {
        line(heading);
        depth++;
        body.forEach(this::statement);
        depth--;
        line("end");
    }

    private int label(Label label) {
        return labels.computeIfAbsent(label, _ -> labels.size());
    }

    private void statement(Stmt stmt) {
        switch (stmt) {
            case Stmt.Assign assign ->
                line("set" + expressions.all(List.of(assign.target().read(), assign.value())));
            case Stmt.If branch ->
                LockstepPasses.effectOf(branch)
                        .ifPresentOrElse(effect -> effect(effect, branch.condition()), () -> branch(branch));
            case Stmt.Loop loop ->
                block("while " + label(loop.label()) + " " + expressions.write(loop.condition()), loop.body());
            case Stmt.Block block -> block("block " + label(block.label()), block.body());
            case Stmt.Exit exit -> line("exit " + label(exit.label()));
            case Stmt.Barrier _ -> line("barrier");
            case Stmt.Return exit -> line("return " + expressions.write(exit.value()));
            case Stmt.Fault fault ->
                line("fault " + kernel.abi().faultSites().indexOf(fault.site())
                        + expressions.all(Stmts.operands(fault)));
            default -> effect(stmt, Exprs.TRUE);
        }
    }

    private void branch(Stmt.If branch) {
        block("if " + expressions.write(branch.condition()), branch.then());
        if (!branch.otherwise().isEmpty()) {
            block("else", branch.otherwise());
        }
    }

    private void effect(Stmt stmt, Expr mask) {
        String when = " " + expressions.write(mask) + " ";
        line(
                switch (stmt) {
                    case Stmt.Store(Origin _, Address at, Expr value) ->
                        "store" + when + expressions.address(at) + " "
                                + expressions.write(LanesExpressions.isBitcast(at) ? Exprs.bitcast(value) : value);
                    case Stmt.Atomic atomic ->
                        "atomic" + when + atomic.op().method() + " "
                                + (atomic.target() == null
                                        ? "-"
                                        : expressions.write(atomic.target().read())) + " "
                                + expressions.address(atomic.address()) + expressions.all(atomic.operands());
                    case Stmt.Perform perform -> "check" + when + expressions.write(perform.call());
                    default -> throw new IllegalArgumentException("code for lanes has no " + stmt);
                });
    }
}
