package dev.weft.processor.opencl;

import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.analysis.KernelFacts;
import dev.weft.processor.emit.FunctionWriter;
import dev.weft.processor.emit.Text;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the statements of one OpenCL C function. */
final class CFunction extends FunctionWriter {
    private static final String LANES = "xyzw";

    private final CExpressions expressions;
    private final Names names;
    private final KernelFacts facts;
    private final boolean showsLines;
    private final @Nullable Label end;

    private CFunction(List<Stmt> body, Names names, KernelFacts facts, boolean showsLines) {
        super(new CExpressions(names), new Declarations(body, _ -> true));
        expressions = new CExpressions(names);
        this.names = names;
        this.facts = facts;
        this.showsLines = showsLines;
        end = !body.isEmpty() && body.getLast() instanceof Stmt.Block last ? last.label() : null;
    }

    static String write(List<Stmt> body, Names names, KernelFacts facts, boolean showsLines) {
        CFunction function = new CFunction(body, names, facts, showsLines);
        function.indented(body);
        return function.text();
    }

    @Override
    protected String typeName(Variable variable) {
        return variable.isFaultFlag() ? "weft_flag" : CNames.type(variable.type());
    }

    @Override
    protected boolean showsLines() {
        return showsLines;
    }

    @Override
    protected void loop(Stmt.Loop loop, String heading, List<Stmt> body, boolean jumpedTo) {
        if (loop.unroll()) {
            line("#pragma unroll");
        }
        braces(heading, body);
        if (jumpedTo) {
            line(names.of(loop.label()) + ":;");
        }
    }

    @Override
    protected void other(Stmt stmt) {
        switch (stmt) {
            case Stmt.Store store ->
                line(expressions.place(store.address()) + " = " + expressions.write(store.value()) + ";");
            case Stmt.LoadVector load -> {
                String vector = names.fresh(load.address().memory().name() + "_vector");
                line(vectorType(load.address()) + " " + vector + " = " + vectorAt(load.address()) + ";");
                for (int i = 0; i < load.targets().size(); i++) {
                    line(into(load, load.targets().get(i)) + vector + "." + LANES.charAt(i) + ";");
                }
            }
            case Stmt.StoreVector store ->
                line(vectorAt(store.address()) + " = "
                        + Text.call("(" + vectorType(store.address()) + ") ", expressions.writeAll(store.values()))
                        + ";");
            case Stmt.Atomic atomic -> atomic(atomic);
            case Stmt.Fence _ -> line("weft_fence();");
            case Stmt.Barrier barrier ->
                line(barrier.scope() == Scope.GROUP ? "weft_barrier();" : "weft_sub_group_barrier();");
            case Stmt.Shuffle shuffle -> {
                Type type = shuffle.value().type();
                line(into(shuffle, shuffle.target())
                        + call(
                                "weft_shuffle_" + (type == Type.BOOLEAN ? Type.INT : type),
                                List.of(shuffle.value(), shuffle.lane()))
                        + ";");
            }
            case Stmt.Ballot ballot ->
                line(into(ballot, ballot.target()) + call("weft_ballot", List.of(ballot.condition())) + ";");
            case Stmt.Fault fault -> {
                Expr site = Exprs.ofInt(facts.faults().indexOf(fault.site()));
                line(call("weft_fault", List.of(site, fault.item(), fault.value(), fault.limit())) + ";");
                if (!fault.resumes()) {
                    line("return;");
                }
            }
            case Stmt.Poll poll ->
                line(
                        poll.target() == null
                                ? "if (weft_faulted()) return;"
                                : into(poll, poll.target()) + "weft_faulted();");
            case Stmt.Print print -> print(print);
            case Stmt.Block block -> {
                list(block.body());
                if (!block.label().equals(end)) {
                    line(names.of(block.label()) + ":;");
                }
            }
            case Stmt.Exit(Origin _, Label label) ->
                line(
                        label.equals(end)
                                ? "return;"
                                : isInnermostLoop(label) ? "break;" : "goto " + names.of(label) + ";");
            default -> throw new IllegalArgumentException("OpenCL C has no " + stmt);
        }
    }

    private void atomic(Stmt.Atomic atomic) {
        Address address = atomic.address();
        List<Text> arguments =
                new ArrayList<>(List.of(expressions.place(address).prefixed("&")));
        arguments.addAll(expressions.writeAll(atomic.operands()));
        String function =
                "weft_" + atomic.op().lowerCaseName() + "_" + CNames.space(address.memory()) + "_" + address.type();
        line(into(atomic, atomic.target()) + Text.call(function, arguments) + ";");
    }

    private void print(Stmt.Print print) {
        String entry = names.fresh("entry");
        List<Expr> words =
                new ArrayList<>(List.of(Exprs.ofLong(facts.prints().indexOf(print.site()) + 1L), print.item()));
        words.addAll(print.arguments());
        line("__global long *" + entry + " = weft_print_entry(prints, launch.print_capacity, " + words.size() + ");");
        line("if (" + entry + ") {");
        for (int i = 0; i < words.size(); i++) {
            line("    " + entry + "[" + i + "] = " + expressions.write(words.get(i)) + ";");
        }
        line("}");
    }

    private Text call(String function, List<Expr> arguments) {
        return Text.call(function, expressions.writeAll(arguments));
    }

    private static String vectorType(Address address) {
        return address.type().toString() + 16 / address.element().bytes();
    }

    private String vectorAt(Address address) {
        return "*(__" + CNames.space(address.memory()) + " " + vectorType(address) + " *) &"
                + expressions.place(address);
    }
}
