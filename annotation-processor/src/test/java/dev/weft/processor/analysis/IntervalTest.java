package dev.weft.processor.analysis;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Folding;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class IntervalTest {
    private static final long[] CENTRES = {
        0, 0, 0, 30, 128, -128, 1 << 16, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE
    };

    private final Random random = new Random(1);

    static Stream<Op> operations() {
        return Stream.of(Op.values())
                .filter(op -> op.compareTo(Op.MULTIPLY_HIGH) <= 0 && op != Op.CONVERT && op != Op.BITCAST);
    }

    @ParameterizedTest
    @MethodSource("operations")
    void holdsEveryResultOfItsOperands(Op op) {
        for (int trial = 0; trial < 400; trial++) {
            Type type = op == Op.MULTIPLY_HIGH || random.nextBoolean() ? Type.LONG : Type.INT;
            Type result = op.is(Op.Trait.COMPARISON) ? Type.BOOLEAN : type;
            Interval a = interval(type);
            Interval b = interval(op.is(Op.Trait.SHIFT) ? Type.INT : type);
            Interval bounds = Interval.of(op, result, a, b);
            LongStream.rangeClosed(a.low(), a.high())
                    .forEach(x -> LongStream.rangeClosed(b.low(), b.high()).forEach(y -> {
                        long value = new Expr.Constant(result, Folding.integer(op, type, x, y)).bits();
                        assertTrue(
                                bounds.contains(Interval.of(value)),
                                () -> x + " and " + y + " give " + value + ", outside " + bounds);
                    }));
        }
    }

    private Interval interval(Type type) {
        Interval all = Interval.all(type);
        long low =
                Math.clamp(CENTRES[random.nextInt(CENTRES.length)], all.low() + 8, all.high() - 8) - random.nextInt(9);
        return new Interval(low, low + random.nextInt(9));
    }
}
