package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.ir.MathLibrary;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.Operator;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Signature;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The state of lowering one kernel, and the parts that do it, which call each other as the syntax nests. */
final class Lowering {
    final Signature.Options options;
    final Findings findings;
    final boolean groups;
    final boolean hasTiles;
    final boolean fastMath;
    final Builder code;
    final Classes classes;
    final Choices choices = new Choices();
    final Loops loops = new Loops(this);
    final Branches branches = new Branches(this);
    final Terms terms = new Terms(this);
    final Steps steps = new Steps(this);
    final Assignments assignments = new Assignments(this);
    final Operators operators = new Operators(this);
    final Casts casts = new Casts(this);
    final References references = new References(this);
    final Instances instances = new Instances(this);
    final ObjectMethods objectMethods = new ObjectMethods(this);
    final Calls calls = new Calls(this);
    final Routines routines;
    final MathLibrary library;
    final Constants constants = new Constants(this);
    final Shapes shapes = new Shapes(this);
    final InferredShapes inferred = new InferredShapes(this);
    final Accesses accesses = new Accesses(this);
    final Allocations allocations = new Allocations(this);
    final JavaArrays arrays = new JavaArrays(this);
    final Parameters parameters = new Parameters(this);
    final UnsetElements unset = new UnsetElements(this);
    final StoredRecords records = new StoredRecords(this);
    final ItemMethods itemMethods = new ItemMethods(this);
    final TileMethods tileMethods = new TileMethods(this);

    private Frame frame;
    private int depth;
    private int size;

    Lowering(
            Signature signature,
            ClassFinder finder,
            ClassModel home,
            Origin origin,
            UnaryOperator<KernelIr> simplify,
            Findings findings) {
        this.findings = findings;
        routines = new Routines(this, signature, simplify);
        library = new LibraryFunctions(
                () -> new Lowering(signature.withoutFastMath(), finder, home, origin, simplify, findings));
        options = signature.options();
        groups = signature.groups();
        hasTiles = signature.hasTiles();
        fastMath = signature.options().fastMath();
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
            throw refuse(Limits.TOO_LARGE);
        }
    }

    Refusal refuse(String message) {
        return new Refusal(code.origin(), message);
    }

    Expr scalar(Value value) {
        if (Value.Box.unwrap(references.require(value)) instanceof Value.Scalar(Expr expr)) {
            return expr;
        }
        throw unusable(value);
    }

    ArrayValue array(Value value) {
        if (references.require(value) instanceof ArrayValue array) {
            return array;
        }
        throw unusable(value);
    }

    Refusal unusable(Value value) {
        return refuse(
                switch (value) {
                    case Value.Token.NOTHING ->
                        "this has no value: a variable is not assigned, or a helper does not return one";
                    case Value.Text _ ->
                        "a string in a kernel can only be the format of printf; use an enum or a number";
                    case Value array when ArgumentArrays.is(array) -> ArgumentArrays.READ_ONLY;
                    default -> "kernels cannot use this value in this way; pass a primitive, a record or an array";
                });
    }

    /** Java's binary operators and casts, with the check for division by zero. */
    static final class Operators {
        private final Lowering context;

        Operators(Lowering context) {
            this.context = context;
        }

        Expr apply(Operator operator, Value left, Value right) {
            Op op = Op.valueOf(operator.name());
            if (isEnum(left) && isEnum(right)) {
                Expr same = context.references.same(left, right);
                return op == Op.EQUAL ? same : Exprs.not(same);
            }
            Expr second = context.scalar(right);
            if ((op == Op.DIVIDE || op == Op.REMAINDER) && second.type().isInteger() && context.code.isChecked()) {
                second = context.code.shareable("divisor", second);
                context.code.check(
                        second.is(Op.NOT_EQUAL, Exprs.zero(second.type())), FaultSite.Kind.DIVISION_BY_ZERO, "");
            }
            return Exprs.binary(op, context.scalar(left), second);
        }

        /** No operator but {@code ==} and {@code !=} takes two of these, since boxes have been taken apart. */
        private static boolean isEnum(Value value) {
            return value.cases().stream().allMatch(each -> each instanceof Value.Ordinal || each.isNull());
        }

        Expr cast(Primitive type, Value value) {
            Expr operand = context.scalar(value);
            if ((type == Primitive.BOOLEAN) != (operand.type() == Type.BOOLEAN)) {
                throw context.unusable(value);
            }
            return Exprs.cast(type, operand);
        }
    }
}
