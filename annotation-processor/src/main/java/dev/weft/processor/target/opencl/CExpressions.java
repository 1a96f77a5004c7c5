package dev.weft.processor.target.opencl;

import dev.weft.processor.analysis.Interval;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelAbi;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Type;
import dev.weft.processor.target.ExpressionWriter;
import dev.weft.processor.target.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Writes expressions as OpenCL C. Signed overflow is undefined there, so what may wrap is computed unsigned. */
final class CExpressions extends ExpressionWriter {
    private final Prelude prelude;

    CExpressions(Names names, Prelude prelude) {
        super(names);
        this.prelude = prelude;
    }

    /** Calls a definition of the prelude. */
    Text intrinsic(String name, List<Text> arguments) {
        return Text.call(prelude.use(name), arguments);
    }

    @Override
    protected Text call(Expr.Call call) {
        Routine routine = call.routine();
        List<Text> arguments = new ArrayList<>(routine.readsLaunch() ? List.of(Text.primary("launch")) : List.of());
        routine.buffers().forEach(buffer -> arguments.add(Text.primary(names.of(buffer))));
        arguments.addAll(writeAll(call.operands()));
        return routine.isIntrinsic() ? intrinsic(routine.name(), arguments) : Text.call(names.of(routine), arguments);
    }

    @Override
    protected Text constant(Expr.Constant constant) {
        long bits = constant.bits();
        if (constant.type().isInteger()) {
            String type = constant.type() == Type.INT ? "INT" : "LONG";
            return Text.primary(
                    bits == Interval.all(constant.type()).low()
                            ? type + "_MIN"
                            : bits + (constant.type() == Type.INT ? "" : "L"));
        }
        return Double.isFinite(constant.real())
                ? decimal(constant)
                : Text.call("as_" + constant.type(), write(Exprs.bitcast(constant)));
    }

    /** A table's initialiser may call nothing. */
    Text element(Expr.Constant constant) {
        if (constant.type().isFloating() && !Double.isFinite(constant.real())) {
            double sign = Double.isNaN(constant.real()) ? 0 : Math.signum(constant.real());
            return decimal(Exprs.real(constant.type(), sign)).infix("/", decimal(Exprs.zero(constant.type())));
        }
        return write(constant);
    }

    @Override
    protected Text query(Expr.Query query) {
        List<Text> axis = List.of(Text.primary("" + query.axis()));
        return switch (query.builtin()) {
            case RANGE_SIZE_ON_AXIS -> intrinsic("range_size", axis);
            case GROUP_SIZE_ON_AXIS -> intrinsic("group_size", axis);
            case GROUP_COUNT_ON_AXIS -> intrinsic("group_count", axis);
            case GROUP_ON_AXIS -> intrinsic("group_id", axis);
            case LOCAL_ON_AXIS, LOCAL_INDEX -> intrinsic("local_id", axis);
            case SUB_GROUP_SIZE -> intrinsic("sub_group_size", List.of());
            default ->
                Text.primary("launch." + KernelAbi.fieldFor(query.builtin()).name());
        };
    }

    @Override
    protected Text apply(Expr.Apply apply) {
        Type type = apply.type();
        if (wraps(apply)) {
            return unsigned(apply).cast(type.toString());
        }
        Supplier<Text> first = () -> write(apply.first());
        return switch (apply.op()) {
            case NOT ->
                apply.first() instanceof Expr.Apply test && test.op() == Op.IN_BOUNDS
                        ? unsigned(test.first()).infix(">=", write(test.second()))
                        : not(apply);
            case NEGATE -> first.get().prefixed("-");
            case REMAINDER -> type.isFloating() ? builtin("fmod", apply) : infix(apply);
            case IN_BOUNDS -> unsigned(apply.first()).infix("<", write(apply.second()));
            case CONVERT ->
                type.isInteger() && apply.first().type().isFloating()
                        ? builtin(saturation(apply.first().type(), type), apply)
                        : first.get().cast(type.toString());
            case BITCAST -> builtin("as_" + type, apply);
            case TO_BYTE -> first.get().cast("char").cast("int");
            case TO_SHORT -> first.get().cast("short").cast("int");
            case TO_CHAR -> first.get().cast("ushort").cast("int");
            case BIT_COUNT -> builtin("popcount", apply).cast("int");
            case LEADING_ZEROS -> builtin("clz", apply).cast("int");
            case MULTIPLY_HIGH -> builtin("mul_hi", apply);
            case ABS -> builtin("fabs", apply);
            case GAMMA -> builtin("tgamma", apply);
            default -> apply.op().isInfix() ? infix(apply) : builtin(apply.op().symbol(), apply);
        };
    }

    private String saturation(Type from, Type to) {
        return to == Type.INT ? prelude.use(from + "_to_int") : "convert_" + to + "_sat";
    }

    private Text builtin(String name, Expr.Apply apply) {
        return Text.call(name, writeAll(apply.operands()));
    }

    private static boolean wraps(Expr expr) {
        return expr instanceof Expr.Apply apply
                && apply.type().isInteger()
                && switch (apply.op()) {
                    case ADD, SUBTRACT, MULTIPLY, NEGATE, SHIFT_LEFT, SHIFT_RIGHT_UNSIGNED -> true;
                    default -> false;
                };
    }

    /** One unsigned operand makes C's operation unsigned, so a whole sum needs few casts. */
    private Text unsigned(Expr expr) {
        if (!wraps(expr)) {
            boolean widens = expr instanceof Expr.Apply apply
                    && apply.op() == Op.CONVERT
                    && apply.first().type().isInteger();
            return write(widens ? expr.operands().getFirst() : expr).cast("u" + expr.type());
        }
        Expr.Apply apply = (Expr.Apply) expr;
        Text left = unsigned(apply.first());
        if (apply.op() == Op.NEGATE) {
            return left.prefixed("-");
        }
        Text right = wraps(apply.second()) ? unsigned(apply.second()) : write(apply.second());
        return left.infix(
                apply.op() == Op.SHIFT_RIGHT_UNSIGNED ? ">>" : apply.op().symbol(), right);
    }

    /** Narrow elements are widened at once, or they would pick the wrong overload of a built-in function. */
    @Override
    protected Text load(Address address) {
        Text place = place(address);
        return address.element().bytes() < Integer.BYTES ? place.cast(CNames.type(address.type())) : place;
    }

    /** For a load or a store. C lets a compiler assume that accesses of different types do not alias, unless it is told. */
    Text place(Address address) {
        String type = CNames.type(address.element());
        return place(address, address.isReinterpreted() ? prelude.use("any_" + type) : type);
    }

    /** For an atomic, or for an access that casts it again. */
    Text pointer(Address address) {
        return place(address, CNames.type(address.element())).prefixed("&");
    }

    private Text place(Address address, String type) {
        Memory memory = address.memory();
        String pointer = "__" + CNames.space(memory) + " " + type + " *";
        if (address.isReinterpreted() && address.step() == memory.elementBytes()) {
            // If a local array is cast before it is indexed, Intel's CPU runtime 2026.2 loses atomics on it.
            return pointer(new Address(memory, memory.unit(), address.index()))
                    .cast(pointer)
                    .prefixed("*");
        }
        String array = memory.holdsRecords() || address.isReinterpreted()
                ? "((" + pointer + ") " + names.of(memory) + ")"
                : start(memory);
        Expr index = Exprs.unwidened(address.index());
        if (memory.space() == Memory.Space.PRIVATE && !(index instanceof Expr.Constant)) {
            long room = memory.fixedLength()
                    * memory.elementBytes()
                    / address.element().bytes();
            return Text.primary(
                    array + "[" + prelude.use("within") + "(" + write(index) + ", " + Math.max(1, room) + ")]");
        }
        return Text.primary(array + "[" + write(index) + "]");
    }

    /** Indexed by name, a small table is moved into registers by Intel's GPU driver 22.43, which may end the process. */
    private String start(Memory memory) {
        return memory.space() == Memory.Space.CONSTANT ? "(&" + names.of(memory) + "[0])" : names.of(memory);
    }
}
