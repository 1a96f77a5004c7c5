package dev.weft.processor.target.jvm;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.target.ExpressionWriter;
import dev.weft.processor.target.Text;
import java.util.ArrayList;
import java.util.List;

/** Writes expressions as Java, whose meaning they already have. */
final class JavaExpressions extends ExpressionWriter {
    private final Homes homes;
    private final boolean arraysStartAtZero;

    JavaExpressions(Names names, Homes homes) {
        this(names, homes, false);
    }

    private JavaExpressions(Names names, Homes homes, boolean arraysStartAtZero) {
        super(names);
        this.homes = homes;
        this.arraysStartAtZero = arraysStartAtZero;
    }

    JavaExpressions fromZero() {
        return new JavaExpressions(names, homes, true);
    }

    Names names() {
        return names;
    }

    @Override
    public Text variable(Variable variable) {
        return Text.primary(names.of(variable) + (homes.isPerItem(variable) ? "[item]" : ""));
    }

    @Override
    protected Text constant(Expr.Constant constant) {
        if (constant.type().isInteger()) {
            return Text.primary(constant.bits() + (constant.type() == Type.INT ? "" : "L"));
        }
        return Double.isFinite(constant.real())
                ? decimal(constant)
                : bitcast(constant.type(), write(Exprs.bitcast(constant)));
    }

    @Override
    protected Text query(Expr.Query query) {
        char axis = "XYZ".charAt(query.axis());
        return Text.primary(
                switch (query.builtin()) {
                    case RANGE_SIZE_ON_AXIS -> "size" + axis;
                    case GROUP_SIZE_ON_AXIS -> "groupSize" + axis;
                    case GROUP_COUNT_ON_AXIS -> "groupCount" + axis;
                    case GROUP_ON_AXIS -> "group" + axis;
                    case LOCAL_INDEX -> "item";
                    case SUB_GROUP_SIZE -> "subGroupSize";
                    default -> throw new IllegalArgumentException(query + " should have been derived");
                });
    }

    @Override
    protected Text apply(Expr.Apply apply) {
        if (apply.op().isInfix()) {
            return infix(apply);
        }
        if (apply.op() == Op.NOT) {
            return not(apply);
        }
        List<Text> operands = writeAll(apply.operands());
        Text first = operands.getFirst();
        String symbol = apply.op().symbol();
        return switch (apply.op()) {
            case NEGATE -> first.prefixed("-");
            case IN_BOUNDS -> first.infix(">=", Text.primary("0")).infix("&&", first.infix("<", operands.getLast()));
            case CONVERT -> first.cast(apply.type().toString());
            case TO_BYTE, TO_SHORT, TO_CHAR -> first.cast(symbol);
            case BITCAST -> bitcast(apply.type(), first);
            case BIT_COUNT, LEADING_ZEROS ->
                Text.call((apply.first().type() == Type.INT ? "Integer." : "Long.") + symbol, operands);
            case ABS, MIN, MAX, FMA, MULTIPLY_HIGH -> Text.call("Math." + symbol, operands);
            case ERF, ERFC -> Text.call((apply.type() == Type.FLOAT ? "FloatMath." : "DoubleMath.") + symbol, operands);
            default -> Text.call((apply.type() == Type.FLOAT ? "FloatMath." : "Math.") + symbol, operands);
        };
    }

    static Text bitcast(Type to, Text operand) {
        return Text.call(
                switch (to.primitive()) {
                    case FLOAT -> "Float.intBitsToFloat";
                    case DOUBLE -> "Double.longBitsToDouble";
                    case LONG -> "Double.doubleToRawLongBits";
                    default -> "Float.floatToRawIntBits";
                },
                operand);
    }

    @Override
    protected Text load(Address address) {
        return isPlain(address)
                ? Text.primary(array(address) + "[" + index(address) + "]")
                : throughBytes("get", address, List.of());
    }

    /** An assignment, without its semicolon. */
    String store(Address address, Expr value) {
        Text stored = narrowed(address.element(), value);
        return isPlain(address)
                ? load(address) + " = " + stored
                : throughBytes("put", address, List.of(stored)).code();
    }

    private static boolean isPlain(Address address) {
        return !address.memory().holdsRecords() && !address.isReinterpreted();
    }

    /** Takes an offset in bytes, which in an array of anything wider may not fit an {@code int}. */
    private Text throughBytes(String verb, Address address, List<Text> value) {
        Memory memory = address.memory();
        List<Text> arguments = new ArrayList<>();
        if (memory.unit() == Primitive.BYTE) {
            arguments.addAll(List.of(array(address), index(address)));
        } else {
            Text offset = write(address.index().toLong().times(address.step()));
            Text start = Text.primary(start(memory)).infix("*", Text.primary(memory.elementBytes() + "L"));
            arguments.add(Text.call("CpuAccess.bytesOf", array(address)));
            arguments.add(memory.isGlobal() ? start.infix("+", offset) : offset);
        }
        arguments.addAll(value);
        return Text.call(
                "CpuAccess." + verb + JavaText.capitalised(address.element().keyword()), arguments);
    }

    Text narrowed(Primitive element, Expr value) {
        return element.promoted() == element ? write(value) : write(value).cast(element.keyword());
    }

    Text array(Address address) {
        return Text.primary(names.of(address.memory()) + (homes.isPerItem(address.memory()) ? "[item]" : ""));
    }

    /** Into the Java array, which for records holds bytes. */
    Text index(Address address) {
        Memory memory = address.memory();
        Expr scale = Exprs.ofInt(address.step() / memory.unit().bytes());
        Text index = write(Exprs.binary(Op.MULTIPLY, address.index().toInt(), scale));
        return memory.isGlobal() && !arraysStartAtZero
                ? Text.primary(start(memory)).infix("+", index)
                : index;
    }

    /** The field that says where a parameter starts in its Java array. */
    String start(Memory memory) {
        return names.of(List.of(memory), memory.name() + "_start");
    }
}
