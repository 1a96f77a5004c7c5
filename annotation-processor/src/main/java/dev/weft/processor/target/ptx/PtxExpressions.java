package dev.weft.processor.target.ptx;

import static dev.weft.processor.target.ptx.Assembly.bits;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.target.NvidiaArithmetic;
import java.util.List;

/** Emits what computes an expression. */
final class PtxExpressions {
    /** A setting: the back end may replace it, comment and all, with another number. */
    private static final String QUICK_ARITHMETIC = "/*WEFT_QUICK_ARITHMETIC*/0";

    final Accesses accesses;

    private final PtxFunction function;
    private final Assembly code;
    private final boolean fastMath;

    PtxExpressions(PtxFunction function, boolean fastMath) {
        this.function = function;
        this.fastMath = fastMath;
        code = function.code;
        accesses = new Accesses(function, this);
    }

    void emit(Stmt.Intrinsic intrinsic) {
        function.emit(intrinsic, this);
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

    /** What starts an instruction that runs only if the condition has this value. */
    String guard(Expr condition, boolean holds) {
        return condition instanceof Expr.Apply negation && negation.op() == Op.NOT
                ? guard(negation.first(), !holds)
                : (holds ? "@" : "@!") + operand(condition) + " ";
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
            case Expr.Load(Address at) -> accesses.load(result, at);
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
        if (Approximations.has(apply) && (fastMath || apply.op().is(Op.Trait.APPROXIMATE))) {
            return move(result, type, new Approximations(code).of(apply, this::register));
        }
        if ((apply.op() == Op.MIN || apply.op() == Op.MAX) && type.isFloating()) {
            String[] both = apply.operands().stream().map(this::operand).toArray(String[]::new);
            if (function.propagatesNaN(type)) {
                return code.compute(result, apply.op().symbol() + ".NaN.f32", both);
            }
            // The instruction passes over a NaN.
            return code.compute(
                    result,
                    "selp" + bits(type),
                    Operations.immediate(Exprs.real(type, Double.NaN)),
                    code.compute(type, Operations.instruction(apply, fastMath), both),
                    code.compute(Type.BOOLEAN, "setp.nan" + bits(type), both));
        }
        if (apply.op() == Op.DIVIDE && type.isFloating() && apply.first().equals(Exprs.real(type, 1))) {
            return code.compute(result, "rcp.rn" + bits(type), operand(apply.second()));
        }
        if (apply.op() == Op.EQUAL && type == Type.BOOLEAN) {
            return code.compute(result, "not.pred", operand(apply.first().is(Op.NOT_EQUAL, apply.second())));
        }
        return code.compute(
                result,
                Operations.instruction(apply, fastMath),
                apply.operands().stream()
                        .map(each -> function.pooled(each).orElseGet(() -> operand(each)))
                        .toArray(String[]::new));
    }

    private String select(String result, Expr.Select select) {
        if (select.ifTrue() instanceof Expr.Load(Address at)
                && mayRunUnasked(at.index())
                && mayRunUnasked(select.ifFalse())) {
            return accesses.loadIf(guard(select.condition(), true), result, at, select.ifFalse());
        }
        if (select.ifFalse() instanceof Expr.Load(Address at)
                && mayRunUnasked(at.index())
                && mayRunUnasked(select.ifTrue())) {
            return accesses.loadIf(guard(select.condition(), false), result, at, select.ifTrue());
        }
        String condition = operand(select.condition());
        if (!mayRunUnasked(select.ifTrue()) || !mayRunUnasked(select.ifFalse())) {
            String otherwise = code.fresh("otherwise");
            String chosen = code.fresh("chosen");
            code.emit("@!" + condition + " bra", otherwise);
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
    static boolean mayRunUnasked(Expr whole) {
        return whole.walk().allMatch(expr -> switch (expr) {
            case Expr.Load _ -> false;
            case Expr.Call call -> NvidiaArithmetic.CONVERSIONS.containsValue(call.routine());
            case Expr.Apply apply -> apply.op() != Op.DIVIDE && apply.op() != Op.REMAINDER && apply.op() != Op.SQRT;
            default -> true;
        });
    }

    static boolean isHalf(Expr expr) {
        return expr instanceof Expr.Call call && call.routine().equals(NvidiaArithmetic.TO_HALF);
    }

    /** In a register of 16 bits. The assembler does not see when widening it is wasted. */
    String half(Expr conversion) {
        return code.compute(
                code.half(), "cvt.rn.f16.f32", register(conversion.operands().getFirst()));
    }

    private String intrinsic(Expr.Call call) {
        if (isHalf(call)) {
            return code.compute(Type.INT, "cvt.s32.s16", half(call));
        }
        Routine routine = call.routine();
        List<String> operands = call.operands().stream().map(this::register).toList();
        if (routine.equals(NvidiaArithmetic.IS_AVAILABLE)) {
            return code.compute(Type.BOOLEAN, "setp.ne.s32", QUICK_ARITHMETIC, "0");
        }
        if (routine.equals(NvidiaArithmetic.FROM_HALF)) {
            return code.compute(Type.FLOAT, "cvt.f32.f16", operands.getFirst());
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
}
