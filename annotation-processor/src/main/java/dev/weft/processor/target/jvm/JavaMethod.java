package dev.weft.processor.target.jvm;

import com.palantir.javapoet.CodeBlock;
import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.target.FunctionWriter;
import dev.weft.processor.target.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Writes the statements of one Java method. A section that jumps out of itself returns the number of the label, and
 * its caller carries the jump on.
 */
final class JavaMethod extends FunctionWriter {
    private final JavaProgram program;
    private final JavaExpressions expressions;
    private final Names names;
    private final List<Label> escapes;
    private final boolean hasItem;
    private final boolean showsLines;
    private final Set<Stmt> guarded = Collections.newSetFromMap(new IdentityHashMap<>());

    JavaMethod(JavaProgram program, JavaExpressions expressions, List<Stmt> body, boolean hasItem, boolean showsLines) {
        super(expressions, new Declarations(body, program.homes()::isLocal));
        this.program = program;
        this.expressions = expressions;
        this.names = expressions.names();
        this.escapes = List.copyOf(Flow.escapes(body));
        this.hasItem = hasItem;
        this.showsLines = showsLines;
        Stmts.walk(body, Stmt.If.class)
                .filter(branch ->
                        branch.then().size() == 1 && branch.otherwise().isEmpty())
                .forEach(branch -> guarded.add(branch.then().getFirst()));
    }

    /** The body, after some lines of introduction and inside a loop if it has a heading. */
    CodeBlock write(List<String> introduction, String heading, List<Stmt> body) {
        return write(introduction, heading, List.of(), body);
    }

    /** The same, with lines that open each iteration. */
    CodeBlock write(List<String> introduction, String heading, List<String> opening, List<Stmt> body) {
        introduction.forEach(this::line);
        if (heading.isEmpty()) {
            list(body);
        } else {
            line(heading + " {");
            opening.forEach(text -> line("    " + text));
            indented(body);
            line("}");
        }
        if (jumpsOut() && Flow.completes(body)) {
            line("return 0;");
        }
        return JavaText.code(text());
    }

    boolean jumpsOut() {
        return !escapes.isEmpty();
    }

    @Override
    protected String typeName(Variable variable) {
        return variable.type().toString();
    }

    @Override
    protected boolean showsLines() {
        return showsLines;
    }

    @Override
    protected void loop(Stmt.Loop loop, String heading, List<Stmt> body, boolean jumpedTo) {
        braces((jumpedTo ? names.of(loop.label()) + ": " : "") + heading, body);
    }

    @Override
    protected void other(Stmt stmt) {
        switch (stmt) {
            case Stmt.Store store -> line(expressions.store(store.address(), store.value()) + ";");
            case Stmt.Atomic atomic -> {
                Address address = atomic.address();
                List<Text> arguments = new ArrayList<>(List.of(expressions.array(address), expressions.index(address)));
                arguments.addAll(expressions.writeAll(atomic.operands()));
                line(into(atomic, atomic.target())
                        + Text.call("CpuAccess." + atomic.op().method(), arguments) + ";");
            }
            case Stmt.Fence _ -> line("CpuAccess.fence();");
            case Stmt.Fault fault -> {
                // To the IR, what follows a fault is reachable; Java must think so too.
                String site = "" + program.abi().faultSites().indexOf(fault.site());
                line((guarded.contains(fault) ? "" : "if (true) ") + "throw " + report("launch.fault", site, fault)
                        + ";");
            }
            case Stmt.Poll _ -> line("launch.poll();");
            case Stmt.Print print ->
                line(report("launch.print", "" + program.abi().printSites().indexOf(print.site()), print) + ";");
            case Stmt.Block block -> braces(names.of(block.label()) + ":", block.body());
            case Stmt.Exit exit -> line(jump(exit.label()));
            case Stmt.Section section -> call(section);
            default -> throw new IllegalArgumentException("generated Java has no " + stmt);
        }
    }

    private Text report(String method, String site, Stmt stmt) {
        List<Text> arguments = new ArrayList<>(List.of(Text.primary(site)));
        arguments.addAll(expressions.writeAll(Stmts.operands(stmt)));
        return Text.call(method, arguments);
    }

    private String jump(Label label) {
        if (escapes.contains(label)) {
            return "return " + (escapes.indexOf(label) + 1) + ";";
        }
        return isInnermostLoop(label) ? "break;" : "break " + names.of(label) + ";";
    }

    private void call(Stmt.Section section) {
        String call = program.method(section, hasItem) + "(groupX, " + (hasItem ? "item" : "first") + ", end)";
        List<Label> labels = List.copyOf(Flow.escapes(section.body()));
        if (labels.isEmpty()) {
            line(call + ";");
            return;
        }
        line("jump = " + call + ";");
        for (int i = 0; i < labels.size(); i++) {
            line("if (jump == " + (i + 1) + ") " + jump(labels.get(i)));
        }
    }
}
