package dev.weft.processor.target.lanes;

import dev.weft.processor.cpu.LockstepPasses;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes expressions as words, each operation before its operands. */
final class LanesExpressions {
    private final List<Variable> words;
    private final List<Memory> memories;
    private final List<Routine> routines;
    private final Map<Variable, Integer> variables = new HashMap<>();

    LanesExpressions(List<Variable> words, List<Memory> memories, List<Routine> routines) {
        this.words = words;
        this.memories = memories;
        this.routines = routines;
    }

    /** Each after a space. */
    String all(List<Expr> operands) {
        return operands.stream().map(operand -> " " + write(operand)).collect(Collectors.joining());
    }

    String write(Expr expr) {
        return switch (expr) {
            case Expr.Constant(Type type, long bits) -> type + " " + bits;
            case Expr.Read(Variable variable) -> variable(variable);
            case Expr.Query query -> query(query);
            case Expr.Apply apply -> apply(apply);
            case Expr.Select select -> "select" + all(select.operands());
            case Expr.Load(Address at) -> (isBitcast(at) ? "bitcast load " : "load ") + address(at);
            case Expr.Call call when call.routine().equals(LockstepPasses.WHOLE_GROUPS) -> "wholegroups";
            case Expr.Call call -> "call " + routines.indexOf(call.routine()) + all(call.operands());
        };
    }

    private String variable(Variable variable) {
        int word = variable.isParameter() ? words.indexOf(variable) : -1;
        return word >= 0
                ? "word " + variable.type() + " " + word
                : "$" + variable.type().toString().charAt(0)
                        + variables.computeIfAbsent(variable, _ -> variables.size());
    }

    /** Whether the access is to an element of the array's own size, but of the other type of that size. */
    static boolean isBitcast(Address at) {
        return at.isReinterpreted() && at.memory().unit() != Primitive.BYTE;
    }

    /** Its index counts the elements of the Java array. */
    String address(Address at) {
        Primitive unit = at.memory().unit();
        Expr index = Exprs.binary(Op.MULTIPLY, at.index().toInt(), Exprs.ofInt(at.step() / unit.bytes()));
        return memories.indexOf(at.memory()) + " " + (isBitcast(at) ? unit : at.element()).keyword() + " "
                + write(index);
    }

    private static String query(Expr.Query query) {
        return switch (query.builtin()) {
            case RANGE_SIZE_ON_AXIS -> "size " + query.axis();
            case GROUP_SIZE_ON_AXIS -> "groupsize " + query.axis();
            case GROUP_COUNT_ON_AXIS -> "groupcount " + query.axis();
            case GROUP_ON_AXIS -> "group " + query.axis();
            case LOCAL_INDEX -> "item";
            case SUB_GROUP_SIZE -> "subgroupsize";
            default -> throw new IllegalArgumentException(query + " should have been derived");
        };
    }

    private String apply(Expr.Apply apply) {
        Op op = apply.op();
        String operands = all(
                op == Op.GREATER || op == Op.GREATER_OR_EQUAL ? apply.operands().reversed() : apply.operands());
        return switch (op) {
            case ADD, ADD_EXACT -> "add" + operands;
            case SUBTRACT, SUBTRACT_EXACT -> "sub" + operands;
            case MULTIPLY, MULTIPLY_EXACT -> "mul" + operands;
            case DIVIDE -> "div" + operands;
            case REMAINDER -> "rem" + operands;
            case NEGATE -> "neg" + operands;
            case AND -> "and" + operands;
            case OR -> "or" + operands;
            case XOR -> "xor" + operands;
            case NOT -> "not" + operands;
            case SHIFT_LEFT -> "shl" + operands;
            case SHIFT_RIGHT -> "shr" + operands;
            case SHIFT_RIGHT_UNSIGNED -> "ushr" + operands;
            case EQUAL -> "eq" + operands;
            case NOT_EQUAL -> "not eq" + operands;
            case LESS, GREATER -> "lt" + operands;
            case LESS_OR_EQUAL, GREATER_OR_EQUAL -> "le" + operands;
            case IN_BOUNDS -> "below" + operands;
            case CONVERT -> "convert " + apply.type() + operands;
            case BITCAST -> "bitcast" + operands;
            case TO_BYTE -> "shr shl" + operands + " int 24 int 24";
            case TO_SHORT -> "shr shl" + operands + " int 16 int 16";
            case TO_CHAR -> "and" + operands + " int 65535";
            case BIT_COUNT -> "popcount" + operands;
            case LEADING_ZEROS -> "clz" + operands;
            case MULTIPLY_HIGH -> "mulhigh" + operands;
            case ABS, MIN, MAX, FMA, SQRT, FLOOR, CEIL, RINT -> op.symbol() + operands;
            default -> "math " + op.symbol() + " " + op.arity() + operands;
        };
    }
}
