package dev.weft.processor.ir;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.processor.model.ArrayClass;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Signature;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads a kernel in the syntax that {@link Printer} writes, after a first line such as {@code kernel groups=8x8 lanes=32
 * unchecked (n: int, x: float[], tile: local float[64])}. A name such as {@code t1} is a temporary.
 *
 * <p>After the options, {@code twin} or {@code tuned} makes it that twin, and {@code in_place} lets the latter's arrays
 * coincide. An argument may be a {@code view float[]} of one axis, or a table such as {@code constant int(3, 1)}. Routines
 * of the user's come first, each after a line such as {@code routine half (v: int)}.
 */
public final class IrReader {
    private static final Pattern TOKEN = Pattern.compile("[@$]?[\\w.]+|>>>|<<|>>|[<>=!]=|[-+*]!|\\S");
    private static final MathLibrary LIBRARY = new MathLibrary() {
        @Override
        public Routine function(Op op, Type type) {
            return Routine.intrinsic(
                    "library_" + op.name().toLowerCase(Locale.ROOT),
                    type,
                    Collections.nCopies(op.arity(), type).toArray(Type[]::new));
        }

        @Override
        public Routine conversion(ArrayClass.Content content, boolean toFloat) {
            return Routine.intrinsic(
                    "library_conversion", toFloat ? Type.FLOAT : Type.INT, toFloat ? Type.INT : Type.FLOAT);
        }
    };

    private static final Origin ORIGIN = new Origin(new Position("K.java", 1, "condition"), "K.k", null);

    private final Map<String, Variable> variables = new HashMap<>();
    private final Map<String, Memory> memories = new HashMap<>();
    private final Map<String, Label> labels = new HashMap<>();
    private final Map<String, Routine> routines = new HashMap<>();
    private final Deque<String> lines;
    private Deque<String> tokens = new ArrayDeque<>();

    private IrReader(String text) {
        lines = new ArrayDeque<>(text.lines().filter(line -> !line.isBlank()).toList());
    }

    public static KernelIr read(String text) {
        return Verifier.verified(new IrReader(text).kernel());
    }

    /** The statement that first assigns a variable of this name. */
    public static Stmt definition(KernelIr kernel, String name) {
        return Stmts.walk(kernel.body())
                .filter(stmt -> Stmts.targets(stmt).stream()
                        .anyMatch(target -> target.name().equals(name)))
                .findFirst()
                .orElseThrow();
    }

    public static Expr variable(KernelIr kernel, String name) {
        return Stmts.targets(definition(kernel, name)).getFirst().read();
    }

    private KernelIr kernel() {
        nextLine();
        while (take("routine")) {
            routine();
            nextLine();
        }
        expect("kernel");
        Signature.Item item =
                take("tiles") ? Signature.Item.TILE : take("groups") ? Signature.Item.GROUP : Signature.Item.WORK;
        List<Integer> shape = take("=")
                ? Stream.of((tokens.remove() + "x1x1").split("x"))
                        .limit(3)
                        .map(Integer::valueOf)
                        .toList()
                : List.of();
        int lanes = take("lanes") && take("=") ? Integer.parseInt(tokens.remove()) : 0;
        Signature.Options options = new Signature.Options(shape, lanes, !take("unchecked"), false);
        boolean isTuned = take("tuned");
        boolean isTwin = isTuned || take("twin");
        boolean isInPlace = take("in_place");
        List<Argument> arguments = new ArrayList<>();
        list(() -> declare(arguments));
        List<Stmt> body = body(0);
        Signature signature =
                new Signature(new MethodRef(ClassRef.ofTopLevel("K"), "k", ""), List.of(), item, options, List.of());
        Contract contract = Contract.NONE
                .guardedBy(isTwin ? new Contract.Guard(List.of(), List.of()) : null)
                .given(new Overlap(isTuned, isInPlace ? Set.copyOf(memories.values()) : Set.of()));
        return KernelIr.of(signature, ORIGIN, arguments, ORIGIN, (int) Stmts.size(body), LIBRARY, body)
                .calledBy(KernelAbi.of(body, List.of(), false))
                .under(contract);
    }

    private void routine() {
        String name = tokens.remove();
        List<Argument> arguments = new ArrayList<>();
        List<Variable> parameters =
                list(() -> declare(arguments)).stream().map(variables::get).toList();
        List<Stmt> body = body(2);
        Type result = ((Stmt.Return) body.getLast()).value().type();
        routines.put(name, new Routine(name, Routine.Kind.USERS, parameters, body, result));
        variables.clear();
    }

    private String declare(List<Argument> arguments) {
        String name = tokens.remove();
        expect(":");
        if (take("constant")) {
            Primitive element = constant(Primitive.class);
            List<Expr.Constant> contents = list(() -> (Expr.Constant) operand());
            Expr length = Exprs.ofLong(contents.size());
            memories.put(name, new Memory(name, Memory.Space.CONSTANT, element, element.bytes(), length, contents));
            return name;
        }
        boolean isView = take("view");
        Memory.Space space =
                take("local") ? Memory.Space.LOCAL : take("private") ? Memory.Space.PRIVATE : Memory.Space.GLOBAL;
        Primitive element = constant(Primitive.class);
        if (!take("[")) {
            arguments.add(new Argument.Scalar(name, parameter(name, Type.of(element))));
            return name;
        }
        Expr length = space == Memory.Space.GLOBAL
                ? parameter(name + "_length", Type.LONG).read()
                : expression().toLong();
        expect("]");
        Memory memory = Memory.of(name, space, element, length);
        memory.declareAt(ORIGIN);
        memories.put(name, memory);
        if (memory.isGlobal()) {
            arguments.add(new Argument.Array(
                    name,
                    memory,
                    parameter(name + "_offset", Type.LONG),
                    variables.get(name + "_length"),
                    isView ? List.of(parameter(name + "_extent", Type.LONG)) : List.of(),
                    isView ? List.of(parameter(name + "_stride", Type.LONG)) : List.of()));
        }
        return name;
    }

    private Variable parameter(String name, Type type) {
        return variables.computeIfAbsent(name, _ -> new Variable(name, type, Variable.Kind.PARAMETER));
    }

    private List<Stmt> body(int indent) {
        List<Stmt> body = new ArrayList<>();
        while (!lines.isEmpty() && lines.peek().startsWith(" ".repeat(indent))) {
            nextLine();
            body.add(statement(indent));
        }
        return body;
    }

    private Stmt statement(int indent) {
        if (memories.containsKey(tokens.peek())) {
            Address address = address();
            expect("=");
            return new Stmt.Store(ORIGIN, address, expression());
        }
        List<String> targets = new ArrayList<>();
        while (tokens.contains("=")) {
            targets.add(tokens.remove());
            tokens.remove();
        }
        Function<Type, Variable> target = type -> targets.isEmpty() ? null : target(targets.removeFirst(), type);
        String keyword = tokens.remove();
        return switch (keyword) {
            case "if" -> new Stmt.If(ORIGIN, expression(), body(indent + 2), otherwise(indent));
            case "loop" -> {
                Stmt.Hint hint = take("unroll") ? Stmt.Hint.UNROLL : take("rolled") ? Stmt.Hint.ROLLED : Stmt.Hint.NONE;
                boolean brief = take("brief");
                yield new Stmt.Loop(ORIGIN, label(), expression(), body(indent + 2), hint, brief);
            }
            case "block" -> new Stmt.Block(ORIGIN, label(), body(indent + 2));
            case "exit" -> new Stmt.Exit(ORIGIN, label());
            case "return" -> new Stmt.Return(ORIGIN, expression());
            case "section" -> new Stmt.Section(ORIGIN, constant(Stmt.Repeat.class), body(indent + 2));
            case "barrier" -> new Stmt.Barrier(ORIGIN, keyword, constant(Scope.class));
            case "agree" -> new Stmt.Agree(ORIGIN, "broadcast", Scope.GROUP, expression());
            case "poll" -> new Stmt.Poll(ORIGIN, target.apply(Type.BOOLEAN));
            case "ballot" -> new Stmt.Ballot(ORIGIN, keyword, target.apply(Type.LONG), expression());
            case "storevector" -> new Stmt.StoreVector(ORIGIN, address(), list(this::expression));
            case "loadvector" -> {
                Address address = address();
                yield new Stmt.LoadVector(
                        ORIGIN,
                        targets.stream()
                                .map(name -> target(name, address.type()))
                                .toList(),
                        address);
            }
            case String _ when keyword.equals("tile") && !memories.containsKey(keyword) -> tile(target, indent);
            case "fault" -> {
                FaultSite site = new FaultSite(constant(FaultSite.Kind.class), "", "K.java", 1);
                List<Expr> words = list(this::expression);
                yield new Stmt.Fault(ORIGIN, site, words.get(0), words.get(1), words.get(2), false);
            }
            case "print" -> {
                List<Expr> words = list(this::expression);
                yield new Stmt.Print(
                        ORIGIN, new PrintSite("", List.of()), words.getFirst(), words.subList(1, words.size()));
            }
            case "shuffle" -> {
                List<Expr> both = list(this::expression);
                yield new Stmt.Shuffle(
                        ORIGIN, keyword, target.apply(both.getFirst().type()), both.getFirst(), both.getLast(), false);
            }
            case "atomic" -> {
                AtomicOp op = constant(AtomicOp.class);
                Address address = address();
                yield new Stmt.Atomic(
                        ORIGIN,
                        target.apply(address.type()),
                        op,
                        address,
                        tokens.isEmpty() ? List.of() : list(this::expression));
            }
            default -> {
                tokens.addFirst(keyword);
                Expr value = expression();
                yield new Stmt.Assign(ORIGIN, target.apply(value.type()), value);
            }
        };
    }

    private Stmt tile(Function<Type, Variable> target, int indent) {
        TileOp op = constant(TileOp.class);
        ArrayClass.Content content = constant(ArrayClass.Content.class);
        int rows = Integer.parseInt(tokens.remove());
        expect("x");
        Type.Tile type = new Type.Tile(content, rows, Integer.parseInt(tokens.remove()));
        Address address = memories.containsKey(tokens.peek()) ? address() : null;
        List<Variable> parameters = new ArrayList<>();
        while (!tokens.isEmpty() && !tokens.peek().equals("(")) {
            parameters.add(
                    target(tokens.remove(), op == TileOp.MAP && parameters.size() < 2 ? Type.INT : type.element()));
        }
        List<Expr> operands = tokens.isEmpty() ? List.of() : list(this::expression);
        return new Stmt.Tile(ORIGIN, op, target.apply(type), address, operands, parameters, body(indent + 2));
    }

    private List<Stmt> otherwise(int indent) {
        if (!(" ".repeat(indent) + "else").equals(lines.peek())) {
            return List.of();
        }
        lines.remove();
        return body(indent + 2);
    }

    private Variable target(String name, Type type) {
        Variable.Kind kind = name.startsWith("$")
                ? Variable.Kind.MUTABLE
                : name.matches("t\\d") ? Variable.Kind.TEMPORARY : Variable.Kind.VALUE;
        return variables.computeIfAbsent(name, _ -> new Variable(name.replace("$", ""), type, kind));
    }

    /** Operators have no precedence: an operand that has one stands in brackets. */
    private Expr expression() {
        Expr left = operand();
        if (take("?")) {
            Expr ifTrue = operand();
            expect(":");
            return Exprs.select(left, ifTrue, operand());
        }
        for (Op op : Op.values()) {
            if (op.isInfix() && take(op.symbol() + (op.is(Op.Trait.NO_WRAP) ? "!" : ""))) {
                return Exprs.binary(op, left, operand());
            }
        }
        return left;
    }

    private Expr operand() {
        if ("(".equals(tokens.peek())) {
            return list(this::expression).getFirst();
        } else if (memories.containsKey(tokens.peek())) {
            return new Expr.Load(address());
        }
        String token = (take("-") ? "-" : "") + tokens.remove();
        String upper = token.toUpperCase(Locale.ROOT);
        if (variables.containsKey(token)) {
            return variables.get(token).read();
        } else if (token.startsWith("@")) {
            String[] parts = (upper + ".0").substring(1).split("\\.", -1);
            return Builtin.valueOf(parts[0]).on(Integer.parseInt(parts[1]));
        } else if (token.matches("true|false")) {
            return Exprs.ofBoolean(token.equals("true"));
        } else if (token.matches("-?\\d+L?")) {
            return Exprs.integer(token.endsWith("L") ? Type.LONG : Type.INT, Long.parseLong(token.replace("L", "")));
        } else if (token.matches("-?[\\d.]+f?")) {
            return Exprs.real(token.endsWith("f") ? Type.FLOAT : Type.DOUBLE, Double.parseDouble(token));
        }
        List<Expr> operands = list(this::expression);
        if (token.matches("int|long|float|double")) {
            return Exprs.convert(Type.Scalar.valueOf(upper), operands.getFirst());
        }
        if (routines.containsKey(token)) {
            return routines.get(token).call(operands.toArray(Expr[]::new));
        }
        if (token.matches("[A-Z]\\w*_\\w+")) {
            // A routine of the library's, which converts its operand.
            Variable operand = new Variable("operand", operands.getFirst().type(), Variable.Kind.PARAMETER);
            Stmt result = new Stmt.Return(ORIGIN, Exprs.convert(Type.FLOAT, operand.read()));
            return new Routine(token, Routine.Kind.LIBRARY, List.of(operand), List.of(result), Type.FLOAT)
                    .call(operands.getFirst());
        }
        Op op = Op.valueOf(upper);
        return Exprs.apply(
                op,
                op.is(Op.Trait.COMPARISON) ? Type.BOOLEAN : operands.getFirst().type(),
                operands);
    }

    private Address address() {
        Memory memory = memories.get(tokens.remove());
        expect("[");
        Expr index = expression();
        expect("]");
        return new Address(memory, memory.unit(), index);
    }

    private <T> List<T> list(Supplier<T> element) {
        List<T> all = new ArrayList<>();
        expect("(");
        while (!take(")")) {
            all.add(element.get());
            take(",");
        }
        return all;
    }

    private Label label() {
        return labels.computeIfAbsent(tokens.remove(), Label::new);
    }

    private <E extends Enum<E>> E constant(Class<E> type) {
        return Enum.valueOf(type, tokens.remove().toUpperCase(Locale.ROOT));
    }

    private void nextLine() {
        assertEquals(List.of(), List.copyOf(tokens), "left over");
        tokens = TOKEN.matcher(lines.remove())
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toCollection(ArrayDeque::new));
    }

    private boolean take(String token) {
        return token.equals(tokens.peek()) && tokens.remove(token);
    }

    private void expect(String token) {
        assertEquals(token, tokens.poll());
    }
}
