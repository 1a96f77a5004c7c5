package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.MathLibrary;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.ArrayClass;
import dev.weft.processor.model.MethodRef;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lowers a function of the library when a target asks for it, which few kernels make one do. */
final class LibraryFunctions implements MathLibrary {
    private final Supplier<Lowering> exactContext;
    private @Nullable Lowering context;

    /** The context must not have {@code fastMath}, whatever the kernel has. */
    LibraryFunctions(Supplier<Lowering> exactContext) {
        this.exactContext = exactContext;
    }

    @Override
    public Routine function(Op op, Type type) {
        MethodRef method = new MethodRef(
                Calls.libraryClass(op == Op.REMAINDER ? "Remainders" : "Transcendentals"),
                op == Op.REMAINDER ? "remainder" : op.symbol(),
                String.join(",", Collections.nCopies(op.arity(), type.toString())));
        return routine(method, op.arity(), type);
    }

    @Override
    public Routine conversion(ArrayClass.Content content, boolean toFloat) {
        Shape.Packed packed = (Shape.Packed) Shapes.of(content);
        return toFloat ? routine(packed.decode(), 1, Type.INT) : routine(packed.encode(), 1, Type.FLOAT);
    }

    private Routine routine(MethodRef method, int arity, Type type) {
        context = context == null ? exactContext.get() : context;
        List<Value> operands = Collections.nCopies(
                arity, new Value.Scalar(Variable.value("operand", type).read()));
        if (context.scalar(context.calls.callStatic(method, operands)) instanceof Expr.Call call) {
            return call.routine();
        }
        throw new IllegalStateException(method + " is not a routine");
    }
}
