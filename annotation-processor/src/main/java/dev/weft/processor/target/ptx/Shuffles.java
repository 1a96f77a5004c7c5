package dev.weft.processor.target.ptx;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Emits shuffles. Where the lanes that are read follow a fixed pattern, the instruction works them out by itself. */
final class Shuffles {
    /** Lanes that the group lacks, or that have ended, are not waited for. */
    static final String ALL_LANES = "0xffffffff";

    private static final int LANES = 32;
    private static final int LAST = LANES - 1;

    /** A mode with its two constants. */
    private record Form(String mode, int operand, int bounds) {}

    /** By the lane that each lane reads. */
    private static final Map<List<Long>, Form> FORMS = forms();

    private final Assembly code;
    private final PtxExpressions expressions;
    private final Map<Variable, Expr> definitions = new HashMap<>();

    Shuffles(Assembly code, PtxExpressions expressions) {
        this.code = code;
        this.expressions = expressions;
    }

    private static Map<List<Long>, Form> forms() {
        Map<List<Long>, Form> forms = new HashMap<>();
        IntStream.range(0, LANES).forEach(n -> {
            forms.put(sources(lane -> lane ^ n), new Form("bfly", n, LAST));
            forms.put(sources(lane -> lane + n < LANES ? lane + n : lane), new Form("down", n, LAST));
            forms.put(sources(lane -> lane >= n ? lane - n : lane), new Form("up", n, 0));
            IntStream.iterate(LANES, width -> width > n, width -> width / 2)
                    .forEach(width -> forms.put(
                            sources(lane -> (lane & -width) + n),
                            new Form("idx", n, (LANES - width) << Byte.SIZE | LAST)));
        });
        return forms;
    }

    private static List<Long> sources(IntUnaryOperator source) {
        return IntStream.range(0, LANES).map(source).asLongStream().boxed().toList();
    }

    void note(Stmt.Assign assign) {
        if (!assign.target().isMutable()) {
            definitions.put(assign.target(), assign.value());
        }
    }

    void emit(Stmt.Shuffle shuffle) {
        String target = code.register(shuffle.target());
        String value = expressions.register(shuffle.value());
        Form form = FORMS.get(IntStream.range(0, LANES)
                .mapToObj(lane -> inLane(shuffle.lane(), lane, new HashMap<>()))
                .takeWhile(Expr.Constant.class::isInstance)
                .map(source -> ((Expr.Constant) source).bits())
                .toList());
        if (form != null) {
            code.compute(
                    target, "shfl.sync." + form.mode + ".b32", value, "" + form.operand, "" + form.bounds, ALL_LANES);
            return;
        }
        // The instruction masks the lane too.
        Expr lane = shuffle.lane() instanceof Expr.Apply masked
                        && masked.op() == Op.AND
                        && masked.second().equals(Exprs.ofInt(LAST))
                ? masked.first()
                : shuffle.lane();
        code.compute(target, "shfl.sync.idx.b32", value, expressions.operand(lane), "" + LAST, ALL_LANES);
    }

    /** A constant, if the value depends on nothing but the lane. */
    private Expr inLane(Expr expr, int lane, Map<Variable, Expr> known) {
        if (expr instanceof Expr.Read(Variable variable) && definitions.containsKey(variable)) {
            if (!known.containsKey(variable)) {
                Expr value = inLane(definitions.get(variable), lane, known);
                known.put(variable, value.operands().isEmpty() ? value : expr);
            }
            return known.getOrDefault(variable, expr);
        }
        Expr folded = expr.mapOperands(operand -> inLane(operand, lane, known));
        return folded.equals(Exprs.binary(Op.AND, Builtin.LOCAL_INDEX.query(), Exprs.ofInt(LAST)))
                ? Exprs.ofInt(lane)
                : folded;
    }
}
