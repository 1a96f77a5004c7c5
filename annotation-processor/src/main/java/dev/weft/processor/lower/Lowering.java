package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Signature;
import java.util.function.Supplier;

/** The state of lowering one kernel, and the parts that do it, which call each other as the syntax nests. */
final class Lowering {
    final Signature.Options options;
    final boolean groups;
    final Builder code;
    final Classes classes;
    final Choices choices = new Choices();
    final Terms terms = new Terms(this);
    final Steps steps = new Steps(this);
    final Assignments assignments = new Assignments(this);
    final Operators operators = new Operators(this);
    final Calls calls = new Calls(this);
    final Routines routines = new Routines(this);
    final Constants constants = new Constants(this);
    final Shapes shapes = new Shapes(this);
    final Accesses accesses = new Accesses(this);
    final Allocations allocations = new Allocations(this);
    final ItemMethods itemMethods = new ItemMethods(this);

    private Frame frame;
    private int depth;
    private int size;

    Lowering(Signature signature, ClassFinder finder, ClassModel home, Origin origin) {
        options = signature.options();
        groups = signature.groups();
        code = new Builder(options.checked(), origin);
        classes = new Classes(this, finder, home);
        frame = Frame.of(null, home, null, Value.Token.NOTHING);
    }

    Frame frame() {
        return frame;
    }

    /** Runs the action in another frame. Its statements are the user's if the frame is, else the caller's. */
    <T> T within(Frame other, String name, Position position, Supplier<T> action) {
        Frame outer = frame;
        Origin caller = code.origin();
        frame = other;
        if (!other.isLibrary()) {
            code.moveTo(new Origin(position, name, depth == 0 ? null : caller));
        }
        try {
            return action.get();
        } finally {
            frame = outer;
            code.moveTo(caller);
        }
    }

    /** Says what source the next statements and refusals are about. */
    void at(Position position) {
        if (!frame.isLibrary()) {
            code.moveTo(code.origin().at(position));
        }
    }

    /** Runs one level of the syntax, counting it towards the limits. */
    <T> T nested(Supplier<T> action) {
        grow(1);
        if (depth == Limits.NESTING) {
            throw refuse(Limits.TOO_DEEP);
        }
        depth++;
        try {
            return action.get();
        } finally {
            depth--;
        }
    }

    int size() {
        return size;
    }

    void grow(int amount) {
        size += amount;
        if (size > Limits.SIZE) {
            throw refuse("a kernel may have " + Limits.SIZE + " statements and expressions, counting each helper at"
                    + " every call; turn repeated calls into a loop, or split the kernel");
        }
    }

    Refusal refuse(String message) {
        return new Refusal(code.origin(), message);
    }

    Expr scalar(Value value) {
        if (value instanceof Value.Scalar(Expr expr)) {
            return expr;
        }
        throw unusable(value);
    }

    ArrayValue array(Value value) {
        if (value instanceof ArrayValue array) {
            return array;
        }
        throw unusable(value);
    }

    Refusal unusable(Value value) {
        return refuse(
                switch (value) {
                    case Value.Token.NOTHING ->
                        "this has no value: a variable is not assigned, or a helper never returns";
                    case Value.Text _ ->
                        "a string in a kernel can only be the format of printf; use an enum or a number";
                    default -> "kernels cannot use this value in this way; pass a primitive, a record or an array";
                });
    }
}
