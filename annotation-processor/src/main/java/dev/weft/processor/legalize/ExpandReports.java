package dev.weft.processor.legalize;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.AtomicOp;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelAbi;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns faults, polls and prints into accesses to the two buffers that {@code docs/formats.md} describes. */
final class ExpandReports {
    private static final int FAULT_RECORD_WORDS = 4;

    private final KernelAbi abi;
    private final Routine report;
    private final Label end;

    private ExpandReports(KernelAbi abi, Routine report, Label end) {
        this.abi = abi;
        this.report = report;
        this.end = end;
    }

    static KernelIr apply(KernelIr kernel, Optional<Capabilities.Echo> echo) {
        List<Stmt> body = kernel.body();
        Label end = new Label("end");
        // With one label for the kernel's end, each jump there is a return.
        if (!body.isEmpty() && body.getLast() instanceof Stmt.Block last) {
            end = last.label();
            body = Stmts.concat(body.subList(0, body.size() - 1), last.body());
        }
        ExpandReports pass = new ExpandReports(kernel.abi(), report(kernel.origin(), echo), end);
        return kernel.withBody(List.of(new Stmt.Block(kernel.origin(), end, Stmts.rewrite(body, stmt -> switch (stmt) {
            case Stmt.Fault fault -> pass.fault(fault);
            case Stmt.Poll poll -> pass.poll(poll);
            case Stmt.Print print -> pass.print(print);
            default -> List.of(stmt);
        }))));
    }

    /** The first item to fault claims the launch's record. Returns whether this one did. */
    private static Routine report(Origin origin, Optional<Capabilities.Echo> echo) {
        List<Variable> parameters = Stream.of("slot", "site", "item", "value", "limit")
                .map(name -> new Variable(name, Type.LONG, Variable.Kind.PARAMETER))
                .toList();
        List<Expr> words = parameters.stream().skip(1).map(Variable::read).toList();
        Expr slot = parameters.getFirst().read();
        Expr record = slot.times(FAULT_RECORD_WORDS);
        List<Stmt> claimed = new ArrayList<>(write(origin, KernelAbi.FAULTS, record, words.subList(1, words.size())));
        echo.ifPresent(host -> IntStream.range(0, words.size())
                .forEach(i -> claimed.add(host.store(origin, record.plus(i), words.get(i)))));
        Variable earlier = Variable.value("earlier", Type.INT);
        Expr isFirst = earlier.read().is(Op.EQUAL, 0);
        List<Stmt> body = List.of(
                new Stmt.Atomic(
                        origin,
                        earlier,
                        AtomicOp.COMPARE_AND_EXCHANGE,
                        site(slot),
                        List.of(Exprs.ofInt(0), words.getFirst().toInt())),
                new Stmt.If(origin, isFirst, claimed, List.of()),
                new Stmt.Return(origin, isFirst));
        return new Routine("Weft_fault", Routine.Kind.LIBRARY, parameters, body, Type.BOOLEAN);
    }

    private List<Stmt> fault(Stmt.Fault fault) {
        Expr site = Exprs.ofLong(abi.faultSites().indexOf(fault.site()) + 1L);
        Stmt call = new Stmt.Perform(
                fault.origin(),
                report.call(Builtin.FAULT_SLOT.query(), site, fault.item(), fault.value(), fault.limit()));
        return fault.resumes() ? List.of(call) : List.of(call, new Stmt.Exit(fault.origin(), end));
    }

    private List<Stmt> poll(Stmt.Poll poll) {
        Origin origin = poll.origin();
        Variable site = Variable.value("site", Type.INT);
        Expr faulted = site.read().is(Op.NOT_EQUAL, 0);
        return List.of(
                new Stmt.Atomic(origin, site, AtomicOp.LOAD, site(Builtin.FAULT_SLOT.query()), List.of()),
                poll.target() == null
                        ? Stmts.when(origin, faulted, new Stmt.Exit(origin, end))
                        : new Stmt.Assign(origin, poll.target(), faulted));
    }

    /** Once the buffer is full its count is left alone, so that it cannot wrap. */
    private List<Stmt> print(Stmt.Print print) {
        Origin origin = print.origin();
        List<Expr> entry = new ArrayList<>(Stmts.operands(print));
        entry.addFirst(Exprs.ofLong(abi.printSites().indexOf(print.site()) + 1L));
        Address head = new Address(KernelAbi.PRINTS, Primitive.INT, Exprs.ofLong(0));
        Expr capacity = Builtin.PRINT_CAPACITY.query();
        Variable count = Variable.value("count", Type.INT);
        Variable reserved = Variable.value("reserved", Type.INT);
        Expr start = reserved.read().toLong();
        Stmt mark = new Stmt.If(
                origin,
                start.is(Op.LESS, capacity),
                write(origin, KernelAbi.PRINTS, start, List.of(Exprs.ofLong(0))),
                List.of());
        return List.of(
                new Stmt.Atomic(origin, count, AtomicOp.LOAD, head, List.of()),
                Stmts.when(
                        origin,
                        count.read().toLong().is(Op.LESS_OR_EQUAL, capacity),
                        new Stmt.Atomic(origin, reserved, AtomicOp.ADD, head, List.of(Exprs.ofInt(entry.size()))),
                        new Stmt.If(
                                origin,
                                start.plus(entry.size()).is(Op.LESS_OR_EQUAL, capacity),
                                write(origin, KernelAbi.PRINTS, start, entry),
                                List.of(mark))));
    }

    /** The low half of a record's first word. */
    private static Address site(Expr slot) {
        return new Address(KernelAbi.FAULTS, Primitive.INT, slot.times(2L * FAULT_RECORD_WORDS));
    }

    /** Stores the words after the one at an index. */
    private static List<Stmt> write(Origin origin, Memory buffer, Expr index, List<Expr> words) {
        return IntStream.range(0, words.size())
                .<Stmt>mapToObj(i ->
                        new Stmt.Store(origin, new Address(buffer, Primitive.LONG, index.plus(i + 1)), words.get(i)))
                .toList();
    }
}
