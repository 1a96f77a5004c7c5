package dev.weft.backend.cpu.lanes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.weft.backend.cpu.lanes.Op.Operator;
import java.lang.classfile.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whatever the graph makes of random arithmetic on ramps must give each lane what the arithmetic itself gives. */
class GraphTest {
    private static final List<Operator> ARITHMETIC = List.of(
            Operator.ADD,
            Operator.ADD,
            Operator.SUB,
            Operator.MUL,
            Operator.DIV,
            Operator.REM,
            Operator.AND,
            Operator.OR,
            Operator.XOR,
            Operator.SHL,
            Operator.SHR,
            Operator.USHR,
            Operator.MIN);
    private static final List<Operator> COMPARISONS = List.of(Operator.EQ, Operator.LT, Operator.LE, Operator.BELOW);
    private static final long[] LANDMARKS = {0, 16, 32, 48, 1000, Integer.MAX_VALUE, 1L << 32, Long.MAX_VALUE};

    private final SplittableRandom random = new SplittableRandom(1);
    private final Map<Node, Long> leaves = new HashMap<>();
    private Graph graph = new Graph(4);

    /** A node, and what each of its lanes should hold. */
    private record Value(Node node, List<Long> lanes) {}

    @Test
    void simplifyingChangesNoLane() {
        for (int trial = 0; trial < 20_000; trial++) {
            graph = new Graph(4 << random.nextInt(3));
            leaves.clear();
            leaves.put(graph.item().base(), (long) graph.lanes * random.nextInt(8));
            Value value = random.nextBoolean() ? comparison(2) : number(anyType(), 3);
            assertEquals(value.lanes, eachLane(lane -> evaluate(value.node, lane)), "trial " + trial);
        }
    }

    @Test
    void aCoordinateOfARowStaysARampAndItsRowIsTheGangs() {
        graph = new Graph(16);
        Node column = graph.apply(Operator.REM, graph.item(), 48);
        assertEquals(
                1,
                graph.convert(TypeKind.LONG, graph.apply(Operator.AND, graph.item(), 31))
                        .stride());
        assertEquals(3, graph.apply(Operator.MUL, column, 3).stride());
        assertEquals(Level.GANG, graph.apply(Operator.DIV, graph.item(), 48).level);
        assertEquals(Level.GANG, graph.apply(Operator.LT, graph.item(), 64).level);
        assertFalse(graph.apply(Operator.REM, graph.item(), 24).isAffine());
    }

    private TypeKind anyType() {
        return random.nextBoolean() ? TypeKind.INT : TypeKind.LONG;
    }

    private List<Long> eachLane(IntFunction<Long> value) {
        return IntStream.range(0, graph.lanes).mapToObj(value).toList();
    }

    private static long cut(TypeKind type, long value) {
        return type == TypeKind.INT ? (int) value : value;
    }

    private Value comparison(int depth) {
        TypeKind type = anyType();
        Operator operator = COMPARISONS.get(random.nextInt(COMPARISONS.size()));
        Value limit = number(type, random.nextInt(depth + 1));
        boolean isAllowed = operator != Operator.BELOW || limit.lanes.stream().allMatch(lane -> lane >= 0);
        return apply(isAllowed ? operator : Operator.LT, number(type, random.nextInt(depth + 1)), limit);
    }

    private Value number(TypeKind type, int depth) {
        if (depth == 0) {
            return leaf(type);
        }
        return switch (random.nextInt(8)) {
            case 0, 1 -> convert(type, number(anyType(), depth - 1));
            case 2 -> {
                Value test = comparison(depth - 1);
                Value a = number(type, depth - 1);
                Value b = number(type, depth - 1);
                yield new Value(
                        graph.apply(Operator.SELECT, test.node, a.node, b.node),
                        eachLane(lane -> (test.lanes.get(lane) != 0 ? a : b).lanes.get(lane)));
            }
            default -> {
                Operator operator = ARITHMETIC.get(random.nextInt(ARITHMETIC.size()));
                boolean shifts = operator.name().contains("SH");
                Value b = number(shifts ? TypeKind.INT : type, random.nextInt(depth));
                boolean isDefined = (operator != Operator.DIV && operator != Operator.REM) || !b.lanes.contains(0L);
                yield apply(isDefined ? operator : Operator.ADD, number(type, depth - 1), b);
            }
        };
    }

    private Value leaf(TypeKind type) {
        long landmark = LANDMARKS[random.nextInt(LANDMARKS.length)] * (random.nextInt(4) == 0 ? -1 : 1);
        long bits = cut(type, landmark + (random.nextBoolean() ? 0 : random.nextInt(-9, 10)));
        int kind = random.nextInt(4);
        if (kind == 0) {
            return new Value(graph.constant(type, bits), eachLane(_ -> bits));
        }
        if (kind == 1) {
            return convert(type, new Value(graph.item(), eachLane(lane -> evaluate(graph.item(), lane))));
        }
        Node word = graph.leaf(new Op.Word(leaves.size()), type, Level.STRIP, Long.numberOfTrailingZeros(bits));
        leaves.put(word, bits);
        long stride = kind == 2 ? 0 : random.nextInt(-1, 4);
        return new Value(graph.ramp(word, stride), eachLane(lane -> cut(type, bits + stride * lane)));
    }

    private Value convert(TypeKind type, Value a) {
        return new Value(graph.convert(type, a.node), eachLane(lane -> cut(type, a.lanes.get(lane))));
    }

    private Value apply(Operator operator, Value a, Value b) {
        Node node = graph.apply(operator, a.node, b.node);
        return new Value(
                node,
                eachLane(lane ->
                        cut(node.type, Folding.evaluate(operator, a.node.type, a.lanes.get(lane), b.lanes.get(lane)))));
    }

    private long evaluate(Node node, int lane) {
        return evaluate(node, lane, new HashMap<>(leaves));
    }

    private static long evaluate(Node node, int lane, Map<Node, Long> known) {
        if (!known.containsKey(node)) {
            List<Long> all = node.operands.stream()
                    .map(operand -> evaluate(operand, lane, known))
                    .toList();
            long value = switch (node.op) {
                case Op.Ramp(long stride) -> all.getFirst() + stride * lane;
                case Operator operator ->
                    switch (operator) {
                        case CONVERT -> all.getFirst();
                        case SELECT -> all.get(all.getFirst() != 0 ? 1 : 2);
                        default -> Folding.evaluate(operator, node.operand(0).type, all.getFirst(), all.getLast());
                    };
                default -> node.bits();
            };
            known.put(node, cut(node.type, value));
        }
        return known.get(node);
    }
}
