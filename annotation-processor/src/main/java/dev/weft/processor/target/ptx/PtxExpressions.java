package dev.weft.processor.target.ptx;

import static dev.weft.processor.target.ptx.Assembly.bits;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.target.NvidiaArithmetic;
import java.util.List;

/** Emits what computes an expression. */
final class PtxExpressions {
    /** A setting: the back end may replace it, comment and all, with another number. */
    private static final String QUICK_ARITHMETIC = "/*WEFT_QUICK_ARITHMETIC*/0";

    private final PtxFunction function;
    private final Assembly code;
    private final boolean fastMath;

    PtxExpressions(PtxFunction function, boolean fastMath) {
        this.function = function;
        this.fastMath = fastMath;
        code = function.code;
    }

    /** A register or an immediate. */
    String operand(Expr expr) {
        return switch (expr) {
            case Expr.Constant constant when constant.type() != Type.BOOLEAN -> Operations.immediate(constant);
            case Expr.Read(Variable variable) -> code.register(variable);
            case Expr.Query query -> function.answer(query);
            default -> into(code.temporary(expr.type()), expr);
        };
    }

    String register(Expr expr) {
        return expr instanceof Expr.Constant ? into(code.temporary(expr.type()), expr) : operand(expr);
    }

    /** Neither memory nor a call takes a predicate. */
    static Expr asNumber(Expr value) {
        return value.type() == Type.BOOLEAN ? Exprs.select(value, Exprs.ofInt(1), Exprs.ofInt(0)) : value;
    }

    /** The result is written last, so the expression may read it. */
    String into(String result, Expr expr) {
        return switch (expr) {
            case Expr.Constant constant -> move(result, expr.type(), Operations.immediate(constant));
            case Expr.Read _, Expr.Query _ -> move(result, expr.type(), operand(expr));
            case Expr.Apply apply -> apply(result, apply);
            case Expr.Select select -> select(result, select);
            case Expr.Load(Address at) ->
                code.fromNumber(
                        result,
                        expr.type(),
                        number -> code.emit(
                                "ld" + Operations.space(at.memory()) + Operations.element(at.element()),
                                number,
                                address(at)));
            case Expr.Call call ->
                call.routine().isIntrinsic()
                        ? move(result, call.type(), intrinsic(call))
                        : function.call(result, call, this);
        };
    }

    private String move(String result, Type type, String operand) {
        return code.compute(result, "mov" + bits(type), operand);
    }

    private String apply(String result, Expr.Apply apply) {
        Type type = apply.first().type();
        if (apply.op().is(Op.Trait.APPROXIMATE)) {
            return move(result, type, new Approximations(code).function(apply.op(), register(apply.first())));
        }
        if (apply.op() == Op.EQUAL && type == Type.BOOLEAN) {
            return code.compute(result, "not.pred", operand(apply.first().is(Op.NOT_EQUAL, apply.second())));
        }
        return code.compute(
                result,
                Operations.instruction(apply, fastMath),
                apply.operands().stream().map(this::operand).toArray(String[]::new));
    }

    private String select(String result, Expr.Select select) {
        String condition = operand(select.condition());
        if (!mayRunUnasked(select.ifTrue()) || !mayRunUnasked(select.ifFalse())) {
            String otherwise = code.fresh("otherwise");
            String chosen = code.fresh("chosen");
            code.jumpIf(condition, false, otherwise);
            into(result, select.ifTrue());
            code.emit("bra", chosen);
            code.place(otherwise);
            into(result, select.ifFalse());
            code.place(chosen);
            return result;
        }
        if (select.type() != Type.BOOLEAN) {
            return code.compute(
                    result,
                    "selp" + bits(select.type()),
                    operand(select.ifTrue()),
                    operand(select.ifFalse()),
                    condition);
        }
        if (select.ifFalse().equals(Exprs.FALSE)) {
            return code.compute(result, "and.pred", condition, operand(select.ifTrue()));
        }
        if (select.ifTrue().equals(Exprs.TRUE)) {
            return code.compute(result, "or.pred", condition, operand(select.ifFalse()));
        }
        String fails = code.compute(Type.BOOLEAN, "not.pred", condition);
        return code.compute(
                result,
                "or.pred",
                code.compute(Type.BOOLEAN, "and.pred", condition, operand(select.ifTrue())),
                code.compute(Type.BOOLEAN, "and.pred", fails, operand(select.ifFalse())));
    }

    /** Whether it is safe, and cheaper than a branch around it. */
    private static boolean mayRunUnasked(Expr whole) {
        return whole.walk().allMatch(expr -> switch (expr) {
            case Expr.Load _, Expr.Call _ -> false;
            case Expr.Apply apply -> apply.op() != Op.DIVIDE && apply.op() != Op.REMAINDER && apply.op() != Op.SQRT;
            default -> true;
        });
    }

    private String intrinsic(Expr.Call call) {
        Routine routine = call.routine();
        List<String> operands = call.operands().stream().map(this::register).toList();
        if (routine.equals(NvidiaArithmetic.IS_AVAILABLE)) {
            return code.compute(Type.BOOLEAN, "setp.ne.s32", QUICK_ARITHMETIC, "0");
        }
        if (routine.equals(NvidiaArithmetic.DIVIDE)) {
            return new Approximations(code).quickDivide(operands.getFirst(), operands.getLast());
        }
        if (routine.equals(NvidiaArithmetic.SQRT)) {
            return new Approximations(code).quickSqrt(operands.getFirst());
        }
        if (routine.equals(NvidiaArithmetic.ALL_IN_STEP)) {
            String lanes = code.temporary(Type.INT);
            code.emit("activemask.b32", lanes);
            return code.compute(Type.BOOLEAN, "vote.sync.all.pred", operands.getFirst(), lanes);
        }
        throw new IllegalArgumentException("PTX has no " + routine.name());
    }

    /** The operand of an access, in brackets. */
    String address(Address address) {
        int bytes = address.element().bytes();
        Expr index = address.index().toLong();
        long offset = 0;
        if (isOffset(index, bytes)) {
            offset = ((Expr.Constant) index).bits();
            index = Exprs.ofLong(0);
        } else if (index instanceof Expr.Apply sum && sum.op().wrapping() == Op.ADD && isOffset(sum.second(), bytes)) {
            offset = ((Expr.Constant) sum.second()).bits();
            index = sum.first();
        }
        String start = function.start(address.memory());
        if (!index.equals(Exprs.ofLong(0))) {
            Expr rest = address.memory().space().isLocal() ? index.toInt() : Exprs.unwidened(index);
            start = code.advance(address.memory(), start, register(rest), rest.type(), bytes);
        }
        return "[" + start + (offset == 0 ? "" : "+" + offset * bytes) + "]";
    }

    private static boolean isOffset(Expr expr, int bytes) {
        return expr instanceof Expr.Constant constant
                && constant.bits() > Integer.MIN_VALUE / bytes
                && constant.bits() < Integer.MAX_VALUE / bytes;
    }
}
