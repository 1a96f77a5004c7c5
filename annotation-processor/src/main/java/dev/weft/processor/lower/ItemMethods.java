package dev.weft.processor.lower;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.ArrayClass;
import dev.weft.processor.model.TypeRef;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The abstract methods of {@code WorkItem}, {@code GroupItem} and {@code SubGroup}. */
final class ItemMethods {
    private static final Pattern ON_AXIS = Pattern.compile("(|size|local|group|groupSize|groupCount)([xyzXYZ])");

    private final Lowering context;
    private final Set<String> subGroupCalls = new HashSet<>();
    private @Nullable Origin needsIntX;
    private boolean outlines;

    ItemMethods(Lowering context) {
        this.context = context;
    }

    @Nullable
    Origin needsIntX() {
        return needsIntX;
    }

    Set<String> subGroupCalls() {
        return subGroupCalls;
    }

    /** See {@link KernelLowering.Result#outline}. */
    void setOutlines(boolean value) {
        outlines = value;
    }

    Value call(Value self, String method, List<Value> arguments) {
        return self == Value.Token.ITEM ? onItem(method, arguments) : onSubGroup(method, arguments);
    }

    private Value onItem(String method, List<Value> arguments) {
        Matcher axis = ON_AXIS.matcher(method);
        if (axis.matches()) {
            return onAxis(axis.group(1), "xyzXYZ".indexOf(axis.group(2)) % 3);
        }
        return switch (method) {
            case "index" -> query(Builtin.ITEM_INDEX);
            case "size" -> query(Builtin.RANGE_SIZE);
            case "inRange" -> query(Builtin.IN_RANGE);
            case "localIndex" -> query(Builtin.LOCAL_INDEX);
            case "groupIndex" -> query(Builtin.GROUP_INDEX);
            case "groupSize" -> query(Builtin.GROUP_SIZE);
            case "groupCount" -> query(Builtin.GROUP_COUNT);
            case "subGroup" -> Value.Token.SUB_GROUP;
            case "fence" -> emit(new Stmt.Fence(context.code.origin()));
            case "barrier" -> barrier(Scope.GROUP);
            default ->
                method.startsWith("local")
                        ? localArray(method, arguments)
                        : library("GroupOperations", method, Value.Token.ITEM, arguments);
        };
    }

    private Value onAxis(String kind, int axis) {
        Builtin builtin = switch (kind) {
            case "size" -> Builtin.RANGE_SIZE_ON_AXIS;
            case "local" -> Builtin.LOCAL_ON_AXIS;
            case "group" -> Builtin.GROUP_ON_AXIS;
            case "groupSize" -> Builtin.GROUP_SIZE_ON_AXIS;
            case "groupCount" -> Builtin.GROUP_COUNT_ON_AXIS;
            default -> Builtin.ITEM_ON_AXIS;
        };
        if (axis == 0 && builtin.type() == Type.LONG && needsIntX == null) {
            needsIntX = context.code.origin();
        }
        return new Value.Scalar(builtin.in(context.options, axis).toInt());
    }

    private Value localArray(String method, List<Value> arguments) {
        Shape shape;
        if (arguments.size() == 1) {
            String content = method.equals("localHalves")
                    ? "Half"
                    : method.substring("local".length(), method.length() - "s".length());
            shape = Shapes.of(ArrayClass.Content.valueOf(content.toUpperCase(Locale.ROOT)));
        } else if (arguments.getFirst() instanceof Value.ClassLiteral(TypeRef type)) {
            shape = context.shapes.ofStoredClass(type);
        } else {
            shape = context.shapes.ofStoredLike(context.references.require(arguments.getFirst()));
        }
        return context.allocations.localArray(Memory.Space.LOCAL, null, shape, context.scalar(arguments.getLast()));
    }

    private Value onSubGroup(String method, List<Value> arguments) {
        // The library asks for positions and sizes on its own account, but calls the rest only for the user.
        if (!arguments.isEmpty() || method.equals(context.calls.operation())) {
            subGroupCalls.add(method);
        }
        return switch (method) {
            case "size" -> query(Builtin.SUB_GROUP_SIZE);
            case "lane" -> query(Builtin.LANE);
            case "index" -> query(Builtin.SUB_GROUP_INDEX);
            case "count" -> query(Builtin.SUB_GROUP_COUNT);
            case "barrier" -> barrier(Scope.SUB_GROUP);
            case "ballot" -> {
                Variable mask = Variable.value("ballot", Type.LONG);
                Expr condition = context.scalar(arguments.getFirst());
                emit(new Stmt.Ballot(context.code.origin(), context.calls.operation(), mask, condition));
                yield new Value.Scalar(mask.read());
            }
            default -> library("SubGroupOperations", method, Value.Token.SUB_GROUP, arguments);
        };
    }

    private Value library(String owner, String method, Value self, List<Value> arguments) {
        if (outlines) {
            return arguments
                    .getFirst()
                    .map(method, (name, leaf) -> outline(name, leaf, self, method, arguments.getLast()));
        }
        return context.calls.callLibrary(
                owner,
                method,
                Stream.concat(Stream.of(self), arguments.stream()).toList());
    }

    /** A shuffle names the lane that the user did. Any other operation uses its value, and gives an unknown one. */
    private Expr outline(String name, Expr value, Value self, String method, Value lane) {
        Origin origin = context.code.origin();
        if (self == Value.Token.SUB_GROUP && (method.equals("shuffle") || method.equals("broadcast"))) {
            Variable target = Variable.value(name, value.type());
            emit(new Stmt.Shuffle(origin, context.calls.operation(), target, value, context.scalar(lane), false));
            return target.read();
        }
        emit(new Stmt.Agree(origin, method, Scope.SUB_GROUP, value));
        return new Variable(name, value.type(), Variable.Kind.PARAMETER).read();
    }

    private Value barrier(Scope scope) {
        return emit(new Stmt.Barrier(context.code.origin(), context.calls.operation(), scope));
    }

    private Value query(Builtin builtin) {
        return new Value.Scalar(builtin.in(context.options, 0));
    }

    private Value emit(Stmt stmt) {
        context.code.emit(stmt);
        return Value.Token.NOTHING;
    }
}
