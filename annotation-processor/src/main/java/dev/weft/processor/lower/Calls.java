package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Lineage;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Term;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out what each call means, and inlines it unless it is built in or can stay a {@link Routine}. */
final class Calls {
    private static final MethodRef HASH =
            new MethodRef(ClassRef.ofTopLevel("java.util.Objects"), "hash", "java.lang.Object[]");

    private static final String RECURSION =
            "devices have no call stack, so recursion must end at compile time, within the limits on a kernel's size";

    private final Lowering context;
    private final ArrayMethods arrayMethods;
    private final NumMethods numMethods;
    private final JdkMethods jdkMethods;
    private final LibraryIntrinsics intrinsics;
    private String operation = "";

    Calls(Lowering context) {
        this.context = context;
        arrayMethods = new ArrayMethods(context);
        numMethods = new NumMethods(context, arrayMethods);
        jdkMethods = new JdkMethods(context);
        intrinsics = new LibraryIntrinsics(context);
    }

    static ClassRef libraryClass(String simpleName) {
        return ClassRef.ofTopLevel("dev.weft.internal.library." + simpleName);
    }

    /** The method whose call by the user led to the code being lowered. */
    String operation() {
        return operation;
    }

    Value call(Term.Call call) {
        if (call.method().equals(HASH) && call.arguments().getFirst() instanceof Term.ArrayOf spread) {
            // No array could hold objects of several classes.
            List<Value> values = context.terms.inOrder(spread.elements()).stream()
                    .map(context.code::stabilise)
                    .toList();
            context.at(call.position());
            return context.objectMethods.hash(1, values);
        }
        Term receiver = call.receiver();
        List<Value> operands =
                context.terms.inOrder(Stream.concat(Stream.ofNullable(receiver), call.arguments().stream())
                        .toList());
        context.at(call.position());
        String outer = operation;
        operation = context.frame().isLibrary() ? outer : call.method().name();
        try {
            return receiver == null
                    ? callStatic(call.method(), operands)
                    : context.branches.dispatch(
                            context.references.require(operands.getFirst()),
                            self -> callOn(self, call.method(), call.isDirect(), operands.subList(1, operands.size())));
        } finally {
            operation = outer;
        }
    }

    Value callStatic(MethodRef method, List<Value> arguments) {
        if (method.owner().equals(libraryClass("Intrinsics"))) {
            return intrinsics.call(method.name(), arguments);
        }
        if (JdkMethods.covers(method.owner())) {
            return jdkMethods.callStatic(method, arguments);
        }
        ClassModel owner = context.classes.get(method.owner());
        ClassModel.Method target = find(owner, method);
        if (!context.classes.isDeviceCode(owner)) {
            // Only a constructor that keeps its arguments gets past this.
            context.classes.use(owner, target);
            return context.terms.construct(owner.name(), arguments);
        }
        return context.routines
                .call(owner, target, arguments)
                .orElseGet(() -> inline(owner, target, Value.Token.NOTHING, arguments));
    }

    ClassModel.Method find(ClassModel owner, MethodRef method) {
        return owner.method(method.key()).orElseThrow(() -> missing(method));
    }

    /** Calls the one method of a library class that has this name. */
    Value callLibrary(String simpleName, String name, List<Value> arguments) {
        ClassModel owner = context.classes.get(libraryClass(simpleName));
        ClassModel.Method target = owner.methods().stream()
                .filter(method -> method.name().name().equals(name))
                .findFirst()
                .orElseThrow(() -> missing(new MethodRef(owner.name(), name, "")));
        return inline(owner, target, Value.Token.NOTHING, arguments);
    }

    /** Calls the method of an interface on whatever implements it. */
    Value callInterface(Value receiver, MethodRef method, List<Value> arguments) {
        return context.branches.dispatch(
                context.references.require(receiver), self -> callOn(self, method, false, arguments));
    }

    private Value callOn(Value self, MethodRef method, boolean isDirect, List<Value> arguments) {
        if (TileMethods.isTile(self) || method.owner().equals(TileMethods.ITEM)) {
            return context.tileMethods.call(self, method, arguments);
        } else if (isDirect) {
            return method.owner().isJdk()
                    ? callJdk(self, method, arguments)
                    : dispatch(method.owner(), self, method, arguments).orElseThrow(() -> missing(method));
        }
        Optional<Value> result = switch (self) {
            case Value.Instance instance -> callOnInstance(instance, method, arguments);
            case ArrayValue array ->
                numMethods.call(array, method, arguments).or(() -> arrayMethods.call(array, method, arguments));
            case Value.Box box -> jdkMethods.callOnBox(box.expr(), method);
            case Value.Scalar(Expr box) -> jdkMethods.callOnBox(box, method);
            case Value.Token.ITEM, Value.Token.SUB_GROUP -> callOnItem(self, method, arguments);
            case Value.Closure closure ->
                closure.lambda().implemented().contains(method.key())
                        ? Optional.of(apply(closure, arguments))
                        : callDefault(
                                closure.lambda().interfaces(), closure.lambda().defaults(), self, method, arguments);
            case Value.Struct array when ArgumentArrays.is(array) -> throw context.unusable(array);
            case Value.Struct struct ->
                numMethods
                        .call(struct, method, arguments)
                        .or(() -> dispatch(struct.type(), self, method, arguments))
                        .or(() -> arguments.isEmpty() ? struct.field(method.name()) : Optional.empty())
                        .or(() -> inherited(struct.type(), self, method, arguments));
            case Value.Ordinal constant ->
                jdkMethods.callOnEnum(constant, method, arguments).or(() -> callOnEnum(constant, method, arguments));
            default -> throw context.unusable(self);
        };
        return result.orElseGet(() -> callJdk(self, method, arguments));
    }

    /** A method that the object inherits from the JDK. */
    private Value callJdk(Value self, MethodRef method, List<Value> arguments) {
        return context.objectMethods
                .call(self, method, arguments)
                .or(() -> jdkMethods.callDefault(self, method, arguments))
                .orElseThrow(() -> hostOnly(method));
    }

    private Optional<Value> callOnItem(Value self, MethodRef method, List<Value> arguments) {
        if (!method.owner().isLibrary()) {
            return Optional.empty();
        }
        if (method.owner().shortName().equals("WorkItem")) {
            return Optional.of(context.itemMethods.call(self, method.name(), arguments));
        }
        if (!context.groups) {
            throw context.refuse("a WorkItem has no group; make the kernel's first parameter a GroupItem");
        }
        // The body of localStructs is for the JVM.
        Optional<Value> written = method.name().equals("localStructs")
                ? Optional.empty()
                : dispatch(method.owner(), self, method, arguments);
        return written.or(() -> Optional.of(context.itemMethods.call(self, method.name(), arguments)));
    }

    private Optional<Value> callOnInstance(Value.Instance self, MethodRef method, List<Value> arguments) {
        List<ClassRef> ancestors = Stream.concat(
                        context.instances.withSuperclasses(self.type()).stream(),
                        context.classes.get(self.type()).defaults().stream())
                .toList();
        return callDefault(List.of(self.type()), ancestors, self, method, arguments);
    }

    /** The constants that override the method each get a branch, and the others share one. */
    private Optional<Value> callOnEnum(Value.Ordinal self, MethodRef method, List<Value> arguments) {
        ClassRef type = self.type().name();
        ClassModel model = context.classes.get(type);
        Supplier<Optional<Value>> shared =
                () -> dispatch(type, self, method, arguments).or(() -> inherited(type, self, method, arguments));
        List<Lineage.Body> overriding = !model.hasConstantBodies()
                ? List.of()
                : context.classes.lineage(model).bodies().stream()
                        .filter(body -> overrides(body, method, type))
                        .toList();
        if (overriding.isEmpty()) {
            return shared.get();
        }
        List<String> constants = self.type().constants();
        IntFunction<Expr> ordinal =
                i -> Exprs.ofInt(constants.indexOf(overriding.get(i).constant()));
        Expr actual = context.code.shareable("ordinal", self.ordinal());
        List<Expr> guards = IntStream.range(0, Math.min(overriding.size(), constants.size() - 1))
                .mapToObj(i -> actual.is(Op.EQUAL, ordinal.apply(i)))
                .toList();
        return Optional.of(context.branches.choose(
                guards,
                i -> i < overriding.size()
                        ? dispatch(
                                        overriding.get(i).type(),
                                        new Value.Ordinal(self.type(), ordinal.apply(i)),
                                        method,
                                        arguments)
                                .orElseThrow()
                        : shared.get().orElseGet(() -> callJdk(self, method, arguments))));
    }

    private boolean overrides(Lineage.Body body, MethodRef method, ClassRef type) {
        boolean declares = context.classes.get(body.type()).method(method.key()).isPresent();
        if (!declares) {
            context.classes.inherits(body.type(), method, type);
        }
        return declares;
    }

    private Optional<Value> inherited(ClassRef type, Value self, MethodRef method, List<Value> arguments) {
        return callDefault(List.of(type), context.classes.get(type).defaults(), self, method, arguments);
    }

    private Optional<Value> callDefault(
            List<ClassRef> heirs, List<ClassRef> defaults, Value self, MethodRef method, List<Value> arguments) {
        for (ClassRef from : defaults) {
            Optional<Value> result = dispatch(from, self, method, arguments);
            if (result.isPresent()) {
                heirs.forEach(heir -> context.classes.inherits(heir, method, from));
                return result;
            }
        }
        return Optional.empty();
    }

    private Optional<Value> dispatch(ClassRef type, Value self, MethodRef method, List<Value> arguments) {
        ClassModel owner = context.classes.get(type);
        return owner.method(method.key()).map(target -> inline(owner, target, self, arguments));
    }

    Value inline(ClassModel owner, ClassModel.Method method, Value self, List<Value> arguments) {
        return enter(owner, method, self, arguments, () -> resultOf(method.body()));
    }

    /** Runs the action in a new frame for the method, with its parameters bound. */
    <T> T enter(ClassModel owner, ClassModel.Method method, Value self, List<Value> arguments, Supplier<T> action) {
        context.classes.use(owner, method);
        boolean recurs = context.frame().isInside(method.name());
        Origin origin = context.code.origin();
        Value stableSelf = context.code.name("self", self, Variable.Kind.TEMPORARY);
        Frame frame = Frame.of(context.frame(), owner, method.name(), stableSelf);
        try {
            return run(frame, method.name().toString(), method.position(), method.parameters(), arguments, action);
        } catch (Refusal refusal) {
            throw recurs && !owner.name().isLibrary() && isEndless(refusal)
                    ? new Refusal(
                            origin,
                            RECURSION + "; make its depth a small constant, or rewrite " + method.name()
                                    + " as a loop, with a private array for a stack if it needs one")
                    : refusal;
        }
    }

    /** The outermost call that recurs takes the blame for a limit that is passed inside it. */
    private static boolean isEndless(Refusal refusal) {
        String message = String.valueOf(refusal.getMessage());
        return message.equals(Limits.TOO_DEEP) || message.equals(Limits.TOO_LARGE) || message.startsWith(RECURSION);
    }

    Value apply(Value.Closure closure, List<Value> arguments) {
        Term.Lambda lambda = closure.lambda();
        return run(
                closure.captured().forLambda(),
                "a lambda",
                lambda.position(),
                lambda.parameters(),
                arguments,
                () -> resultOf(lambda.body()));
    }

    private Value resultOf(Term body) {
        Value result = context.terms.evaluate(body);
        return context.frame().isLibrary() ? result : context.code.owningItsDoubles(result);
    }

    private <T> T run(
            Frame frame,
            String name,
            Position position,
            List<Local> parameters,
            List<Value> arguments,
            Supplier<T> action) {
        // Arguments are computed on the caller's line.
        List<Value> values = IntStream.range(0, arguments.size())
                .mapToObj(i -> context.code.name(parameters.get(i).name(), arguments.get(i), Variable.Kind.TEMPORARY))
                .toList();
        return context.within(frame, name, position, () -> {
            for (int i = 0; i < values.size(); i++) {
                context.assignments.bind(parameters.get(i), values.get(i));
            }
            return action.get();
        });
    }

    Refusal hostOnly(MethodRef method) {
        return context.refuse(method + " is not part of the kernel language; "
                + switch (method.name()) {
                    case "toString", "name" -> "pass the numbers to the work item's printf";
                    case "getClass" -> "use instanceof";
                    case "random" -> "use dev.weft.Philox";
                    case "print", "println", "printf" -> "use the work item's printf";
                    case "clone", "fill", "sort", "setAll", "copyFrom", "copyTo" -> "write a loop";
                    case String _
                    when method.owner().binaryName().startsWith("java.util.Optional") ->
                        "use null, or a sealed interface with a case for none";
                    default -> "call it before the launch and pass the result, or write it as a static helper";
                });
    }

    private Refusal missing(MethodRef method) {
        return context.refuse(method + " has no body in the device code of its class; if the class has changed,"
                + " recompile the code that calls it");
    }
}
