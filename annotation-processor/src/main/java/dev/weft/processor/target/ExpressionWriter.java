package dev.weft.processor.target;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.List;

/** Writes the expressions that C and Java write alike, and asks its subclass for the rest. */
public abstract class ExpressionWriter {
    protected final Names names;

    protected ExpressionWriter(Names names) {
        this.names = names;
    }

    protected abstract Text constant(Expr.Constant constant);

    protected abstract Text query(Expr.Query query);

    protected abstract Text apply(Expr.Apply apply);

    protected abstract Text load(Address address);

    protected Text call(Expr.Call call) {
        return Text.call(names.of(call.routine()), writeAll(call.operands()));
    }

    public Text variable(Variable variable) {
        return Text.primary(names.of(variable));
    }

    public final Text write(Expr expr) {
        return switch (expr) {
            case Expr.Constant constant ->
                constant.type() == Type.BOOLEAN
                        ? Text.primary(Boolean.toString(constant.bits() != 0))
                        : constant(constant);
            case Expr.Read read -> variable(read.variable());
            case Expr.Query query -> query(query);
            case Expr.Apply apply -> apply(apply);
            case Expr.Select select -> select(select);
            case Expr.Load load -> load(load.address());
            case Expr.Call call -> call(call);
        };
    }

    public final List<Text> writeAll(List<Expr> expressions) {
        return expressions.stream().map(this::write).toList();
    }

    protected final Text infix(Expr.Apply apply) {
        return write(apply.first()).infix(apply.op().symbol(), write(apply.second()));
    }

    protected final Text not(Expr.Apply apply) {
        return write(apply.first()).prefixed(apply.type() == Type.BOOLEAN ? "!" : "~");
    }

    private Text select(Expr.Select select) {
        Text condition = write(select.condition());
        if (select.ifFalse().equals(Exprs.FALSE)) {
            return condition.infix("&&", write(select.ifTrue()));
        }
        return select.ifTrue().equals(Exprs.TRUE)
                ? condition.infix("||", write(select.ifFalse()))
                : condition.choose(write(select.ifTrue()), write(select.ifFalse()));
    }

    /** The shortest decimal that reads back as the same finite number. */
    protected static Text decimal(Expr.Constant constant) {
        return Text.primary(
                constant.type() == Type.FLOAT ? (float) constant.real() + "f" : Double.toString(constant.real()));
    }
}
