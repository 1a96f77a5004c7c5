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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns faults, polls and prints into accesses to the two buffers that {@code docs/formats.md} describes. */
final class ExpandReports {
    private static final int FAULT_RECORD_WORDS = 4;

    private final KernelAbi abi;
    private final Origin start;
    private final Capabilities target;
    private final Label end;

    /** By the routine that works out their limit, if one does. */
    private final Map<Optional<Routine>, Routine> reports = new HashMap<>();

    private ExpandReports(KernelIr kernel, Capabilities target, Label end) {
        abi = kernel.abi();
        start = kernel.origin();
        this.target = target;
        this.end = end;
    }

    static KernelIr apply(KernelIr kernel, Capabilities target) {
        List<Stmt> body = kernel.body();
        Label end = new Label("end");
        // With one label for the kernel's end, each jump there is a return.
        if (!body.isEmpty() && body.getLast() instanceof Stmt.Block last) {
            end = last.label();
            body = Stmts.concat(body.subList(0, body.size() - 1), last.body());
        }
        ExpandReports pass = new ExpandReports(kernel, target, end);
        return kernel.withBody(List.of(new Stmt.Block(kernel.origin(), end, Stmts.rewrite(body, stmt -> switch (stmt) {
            case Stmt.Fault fault -> pass.fault(fault);
            case Stmt.Poll poll -> pass.poll(poll);
            case Stmt.Print print -> pass.print(print);
            default -> List.of(stmt);
        }))));
    }

    /**
     * The first item to fault claims the launch's record. Returns whether this one did. In place of the limit it takes the
     * operands of {@code limiter}, if there is one, so that only that item calls it.
     */
    private static Routine report(Origin origin, Capabilities target, Optional<Routine> limiter) {
        List<Variable> limits = limiter.map(routine ->
                        routine.parameters().stream().map(Variable::another).toList())
                .orElseGet(() -> List.of(word("limit")));
        List<Variable> parameters = Stream.concat(
                        Stream.of("slot", "site", "item", "value").map(ExpandReports::word), limits.stream())
                .toList();
        List<Expr> words = new ArrayList<>(
                parameters.stream().skip(1).limit(3).map(Variable::read).toList());
        List<Stmt> claimed = new ArrayList<>();
        List<Expr> operands = limits.stream().map(Variable::read).toList();
        words.add(
                limiter.isEmpty()
                        ? operands.getFirst()
                        : Stmts.define(claimed, origin, "limit", new Expr.Call(limiter.get(), operands)));
        Expr slot = parameters.getFirst().read();
        Expr record = slot.times(FAULT_RECORD_WORDS);
        claimed.addAll(write(origin, KernelAbi.FAULTS, record, words.subList(1, words.size())));
        target.echo()
                .ifPresent(host -> IntStream.range(0, words.size())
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

    private static Variable word(String name) {
        return new Variable(name, Type.LONG, Variable.Kind.PARAMETER);
    }

    private List<Stmt> fault(Stmt.Fault fault) {
        Optional<Routine> limiter =
                fault.limit() instanceof Expr.Call packing && !packing.routine().readsLaunch()
                        ? Optional.of(packing.routine())
                        : Optional.empty();
        Expr site = Exprs.ofLong(abi.faultSites().indexOf(fault.site()) + 1L);
        List<Expr> operands = new ArrayList<>(List.of(Builtin.FAULT_SLOT.query(), site, fault.item(), fault.value()));
        operands.addAll(limiter.isPresent() ? fault.limit().operands() : List.of(fault.limit()));
        Routine routine = reports.computeIfAbsent(limiter, _ -> report(start, target, limiter));
        Stmt call = new Stmt.Perform(fault.origin(), new Expr.Call(routine, operands));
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
