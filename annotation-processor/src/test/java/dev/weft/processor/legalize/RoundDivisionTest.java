package dev.weft.processor.legalize;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.IrReader;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Runs the routines as a device would whose own quotients and roots are some ulps out. No driver for a CPU is one. */
class RoundDivisionTest {
    private static final Origin ORIGIN =
            IrReader.read("kernel (x: int[])\nx[0] = 0").origin();
    private static final Routine DIVIDE = RoundDivision.routine(Op.DIVIDE, Exprs.FALSE, ORIGIN);
    private static final Routine SQRT = RoundDivision.routine(Op.SQRT, Exprs.FALSE, ORIGIN);
    private static final int MOST_ULPS = 7;

    private static final List<Float> EDGES = IntStream.of(
                    0,
                    1,
                    2,
                    3,
                    5,
                    0x7F_FFFF,
                    0x80_0000,
                    0x80_0001,
                    0xFF_FFFF,
                    0x3F7F_FFFF,
                    0x3F80_0000,
                    0x3F80_0001,
                    0x3FFF_FFFF,
                    0x4000_0000,
                    0x4040_0000,
                    0x407F_FFFF,
                    0x4080_0000,
                    0x7F7F_FFFF,
                    0x7F80_0000,
                    0x7FC0_0000)
            .flatMap(bits -> IntStream.of(bits, bits | Integer.MIN_VALUE))
            .mapToObj(Float::intBitsToFloat)
            .toList();

    private static float run(Routine routine, int ulpsOut, float... operands) {
        Map<Variable, Expr> values = new HashMap<>();
        for (int i = 0; i < operands.length; i++) {
            values.put(routine.parameters().get(i), Exprs.real(Type.FLOAT, operands[i]));
        }
        for (Stmt stmt : routine.body()) {
            if (stmt instanceof Stmt.Assign assign) {
                values.put(assign.target(), evaluate(assign.value(), values, ulpsOut));
            } else if (!(stmt instanceof Stmt.If test)
                    || evaluate(test.condition(), values, ulpsOut).equals(Exprs.TRUE)) {
                Stmt.Return exit = (Stmt.Return)
                        (stmt instanceof Stmt.If test ? test.then().getFirst() : stmt);
                return (float) ((Expr.Constant) evaluate(exit.value(), values, ulpsOut)).real();
            }
        }
        throw new AssertionError("no result");
    }

    private static Expr evaluate(Expr expr, Map<Variable, Expr> values, int ulpsOut) {
        Expr exact = expr instanceof Expr.Read read
                ? values.get(read.variable())
                : expr.mapOperands(operand -> evaluate(operand, values, ulpsOut));
        boolean isLoose = expr instanceof Expr.Apply apply
                && apply.type() == Type.FLOAT
                && (apply.op() == Op.DIVIDE || apply.op() == Op.SQRT);
        return isLoose && exact instanceof Expr.Constant result && Double.isFinite(result.real()) && result.real() != 0
                ? new Expr.Constant(Type.FLOAT, result.bits() + ulpsOut)
                : exact;
    }

    private static void check(float a, float b, int ulpsOut) {
        assertEquals(a / b, run(DIVIDE, ulpsOut, a, b), () -> a + " / " + b + ", " + ulpsOut + " out");
        assertEquals((float) Math.sqrt(a), run(SQRT, ulpsOut, a), () -> "the root of " + a + ", " + ulpsOut + " out");
    }

    @Test
    void edgesAreRoundedAsInJava() {
        for (int ulpsOut : new int[] {-MOST_ULPS, 0, MOST_ULPS}) {
            EDGES.forEach(a -> EDGES.forEach(b -> check(a, b, ulpsOut)));
        }
    }

    @Test
    void anyBitsAreRoundedAsInJava() {
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 20_000; i++) {
            float a = Float.intBitsToFloat(random.nextInt());
            float b = Float.intBitsToFloat(random.nextInt());
            int ulpsOut = random.nextInt(-MOST_ULPS, MOST_ULPS + 1);
            check(a, b, ulpsOut);
            // A root that is nearly exact, and a subnormal quotient that is often a tie.
            check(Math.nextAfter(b * b, a), b, ulpsOut);
            check(Float.intBitsToFloat(random.nextInt(1 << 26)), 1 << random.nextInt(5), ulpsOut);
        }
    }
}
