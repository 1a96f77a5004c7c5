package dev.weft.processor.ir;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The IR as text, for dumps and for the verifier's reports. A variable that changes starts with {@code $}, a question
 * about the launch with {@code @}, and an operator that does not wrap ends with {@code !}.
 */
public final class Printer {
    private final Names names = new Names(_ -> false);
    private final StringBuilder text = new StringBuilder();

    private Printer() {}

    /** With what it asks of a launch. */
    public static String print(KernelIr kernel) {
        return contract(kernel) + print(kernel.body());
    }

    /** Whether two kernels have the same text. It prints only the statements that are not equal, up to the first difference. */
    public static boolean readAlike(KernelIr one, KernelIr other) {
        return new Printer().readAlike(one.body(), new Printer(), other.body())
                && contract(one).equals(contract(other))
                && routines(one.body()).text.compareTo(routines(other.body()).text) == 0;
    }

    private boolean readAlike(List<Stmt> body, Printer theirs, List<Stmt> otherBody) {
        if (body.size() != otherBody.size()) {
            return false;
        }
        for (int i = 0; i < body.size(); i++) {
            Stmt stmt = body.get(i);
            Stmt other = otherBody.get(i);
            if (!(stmt.equals(other) ? namesAlike(stmt, theirs) : readAlike(stmt, theirs, other))) {
                return false;
            }
        }
        return true;
    }

    /** Variables are numbered as they are met, so even an equal statement must name its targets. */
    private boolean namesAlike(Stmt stmt, Printer theirs) {
        return Stmts.assigned(List.of(stmt)).stream()
                .allMatch(target -> names.of(target).equals(theirs.names.of(target)));
    }

    private boolean readAlike(Stmt stmt, Printer theirs, Stmt other) {
        List<List<Stmt>> bodies = Stmts.bodies(stmt);
        return line(stmt).equals(theirs.line(other))
                && IntStream.range(0, bodies.size())
                        .allMatch(i -> readAlike(
                                bodies.get(i), theirs, Stmts.bodies(other).get(i)));
    }

    private static String contract(KernelIr kernel) {
        Printer printer = new Printer();
        Contract contract = kernel.contract();
        if (contract.guard() != null) {
            printer.list(List.copyOf(contract.guard().terms()), "host ");
            contract.guard()
                    .conditions()
                    .forEach(test -> printer.text.append("require " + printer.expression(test) + "\n"));
        }
        Contract.Items items = contract.items();
        if (items.count() > 1) {
            printer.text.append("items " + items.count() + " along " + "xyz".charAt(items.axis())
                    + (items.needThreads() ? " if many\n" : "\n"));
        }
        if (contract.overlap().isRuledOut()) {
            printer.text.append(kernel.arrays().stream()
                    .filter(array -> !contract.overlap().isUnaliased(array.memory()))
                    .map(array -> " " + array.name())
                    .collect(Collectors.joining(
                            "", "disjoint" + (contract.overlap().coinciding().isEmpty() ? "" : " but"), "\n")));
        }
        if (!contract.from().equals(Contract.NONE.from()) || !contract.to().equals(Contract.NONE.to())) {
            printer.text.append("row " + printer.bracketed(List.of(contract.from(), contract.to())) + "\n");
        }
        return printer.text.toString();
    }

    /** With the routines that it calls. */
    public static String print(List<Stmt> body) {
        Printer printer = routines(body);
        printer.list(body, "");
        return printer.text.toString();
    }

    private static Printer routines(List<Stmt> body) {
        Printer printer = new Printer();
        for (Routine routine : Routine.calledBy(body)) {
            List<Expr> parameters =
                    routine.parameters().stream().map(Variable::read).toList();
            printer.text.append("routine " + printer.names.of(routine) + printer.bracketed(parameters) + "\n");
            printer.list(routine.body(), "  ");
        }
        return printer;
    }

    private void list(List<Stmt> body, String indent) {
        for (Stmt stmt : body) {
            text.append(indent + line(stmt) + "\n");
            List<List<Stmt>> bodies = Stmts.bodies(stmt);
            for (int i = 0; i < bodies.size(); i++) {
                text.append(i > 0 && !bodies.get(i).isEmpty() ? indent + "else\n" : "");
                list(bodies.get(i), indent + "  ");
            }
        }
    }

    private String line(Stmt stmt) {
        String targets = Stmts.targets(stmt).stream().map(this::variable).collect(Collectors.joining(", "));
        return targets + (targets.isEmpty() ? "" : " = ") + statement(stmt);
    }

    private String statement(Stmt stmt) {
        List<Expr> operands = Stmts.operands(stmt);
        Optional<Address> address = Stmts.address(stmt);
        String detail = switch (stmt) {
            case Stmt.Atomic atomic -> " " + atomic.op();
            case Stmt.Barrier barrier -> " " + barrier.scope();
            case Stmt.Fault fault -> " " + fault.site().kind() + (fault.resumes() ? " RESUMES" : "");
            case Stmt.Intrinsic intrinsic -> " " + intrinsic.instruction();
            case Stmt.Tile tile ->
                " " + tile.op() + " " + tile.type()
                        + tile.parameters().stream()
                                .map(each -> " " + variable(each))
                                .collect(Collectors.joining());
            case Stmt.Section section -> " " + section.repeat();
            case Stmt.Loop loop ->
                (loop.hint() == Stmt.Hint.NONE ? "" : " " + loop.hint()) + (loop.brief() ? " BRIEF" : "");
            default -> "";
        };
        Optional<Label> label = stmt instanceof Stmt.Exit exit ? Optional.of(exit.label()) : Flow.label(stmt);
        List<Expr> values = operands.subList(address.isPresent() ? 1 : 0, operands.size());
        return switch (stmt) {
            case Stmt.Assign assign -> expression(assign.value());
            case Stmt.Store store -> place(store.address()) + " = " + expression(store.value());
            default ->
                (stmt.getClass().getSimpleName() + detail).toLowerCase(Locale.ROOT)
                        + label.map(name -> " " + names.of(name)).orElse("")
                        + address.map(at -> " " + place(at)).orElse("")
                        + (values.isEmpty() ? "" : " " + bracketed(values));
        };
    }

    private String bracketed(List<Expr> operands) {
        return operands.stream().map(this::expression).collect(Collectors.joining(", ", "(", ")"));
    }

    private String place(Address at) {
        return names.of(at.memory())
                + (at.element() == at.memory().unit() ? "" : "." + at.element().keyword()) + "["
                + expression(at.index()) + "]";
    }

    private String variable(Variable variable) {
        return (variable.isMutable() ? "$" : "") + names.of(variable);
    }

    private String operand(Expr expr) {
        boolean isInfix = expr instanceof Expr.Select
                || (expr instanceof Expr.Apply apply && apply.op().isInfix());
        return isInfix ? bracketed(List.of(expr)) : expression(expr);
    }

    private String expression(Expr expr) {
        return switch (expr) {
            case Expr.Constant constant ->
                switch (constant.type().primitive()) {
                    case BOOLEAN -> String.valueOf(constant.bits() != 0);
                    case FLOAT -> (float) constant.real() + "f";
                    case DOUBLE -> String.valueOf(constant.real());
                    default -> constant.bits() + (constant.type() == Type.LONG ? "L" : "");
                };
            case Expr.Read(Variable variable) -> variable(variable);
            case Expr.Query(Builtin builtin, int axis) ->
                "@" + builtin.name().toLowerCase(Locale.ROOT) + (builtin.is(Builtin.Trait.PER_AXIS) ? "." + axis : "");
            case Expr.Apply(Op op, Type _, List<Expr> both)
            when op.isInfix() ->
                operand(both.getFirst()) + " " + op.symbol() + (op.is(Op.Trait.NO_WRAP) ? "! " : " ")
                        + operand(both.getLast());
            case Expr.Apply(Op op, Type type, List<Expr> all) ->
                (op == Op.CONVERT ? type.toString() : op.name().toLowerCase(Locale.ROOT)) + bracketed(all);
            case Expr.Select(Expr condition, Expr ifTrue, Expr ifFalse) ->
                operand(condition) + " ? " + operand(ifTrue) + " : " + operand(ifFalse);
            case Expr.Load(Address at) -> place(at);
            case Expr.Call(Routine routine, List<Expr> all) -> names.of(routine) + bracketed(all);
        };
    }
}
