package dev.weft.backend.cpu.lanes;

import dev.weft.backend.cpu.lanes.Lockstep.Expr;
import dev.weft.backend.cpu.lanes.Lockstep.Memory;
import dev.weft.backend.cpu.lanes.Lockstep.Routine;
import dev.weft.backend.cpu.lanes.Lockstep.Stmt;
import dev.weft.backend.cpu.lanes.Lockstep.Variable;
import dev.weft.backend.cpu.lanes.Op.Operator;
import java.lang.classfile.TypeKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringTokenizer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the text that {@code docs/formats.md} describes. Its words are the names of {@link Op}'s enums, in small letters. */
final class LockstepReader {
    private static final int FORMAT = 1;

    /** Of the block around a routine's body. Stored labels are not negative. */
    private static final int RETURN = -1;

    private final Deque<String> text = new ArrayDeque<>();
    private final List<Memory> memories = new ArrayList<>();
    private final List<Routine> routines = new ArrayList<>();
    private @Nullable Variable result;
    private int words;

    private LockstepReader(String source) {
        for (StringTokenizer tokens = new StringTokenizer(source); tokens.hasMoreTokens(); ) {
            text.add(tokens.nextToken());
        }
    }

    /** Throws {@link IllegalArgumentException} or {@link java.util.NoSuchElementException} if the text is damaged, or too new. */
    static Lockstep read(String source) {
        return new LockstepReader(source).kernel();
    }

    private Lockstep kernel() {
        expect("weft-lanes");
        int format = number();
        if (format > FORMAT) {
            throw new IllegalArgumentException(
                    "its code for lanes is in format " + format + ", but this Weft reads formats up to " + FORMAT);
        }
        while (accept("memory")) {
            memories.add(new Memory(type(), source()));
        }
        while (accept("routine")) {
            Variable answer = new Variable(type(), -1 - routines.size());
            result = answer;
            List<Variable> parameters = several(number(), () -> variable(text.remove()));
            routines.add(new Routine(parameters, answer, List.of(new Lockstep.Block(RETURN, body()))));
        }
        expect("kernel");
        List<Stmt> body = body();
        return new Lockstep(memories, routines, body, words);
    }

    private Lockstep.Source source() {
        String kind = text.remove();
        return switch (kind) {
            case "argument" -> new Lockstep.Argument(number(), word());
            case "local" -> new Lockstep.Local(number(), number());
            case "mailbox" -> new Lockstep.Mailbox();
            case "private" -> new Lockstep.Private(number());
            case "table" -> new Lockstep.Table(several(number(), () -> Long.parseLong(text.remove())));
            default -> throw unexpected(kind);
        };
    }

    private List<Stmt> body() {
        List<Stmt> body = new ArrayList<>();
        while (!accept("end")) {
            if (accept("return")) {
                body.add(new Lockstep.Assign(Objects.requireNonNull(result), expression()));
                body.add(new Lockstep.Exit(RETURN));
            } else {
                body.add(statement());
            }
        }
        return body;
    }

    private Stmt statement() {
        String keyword = text.remove();
        return switch (keyword) {
            case "set" -> new Lockstep.Assign(variable(text.remove()), expression());
            case "barrier" -> new Lockstep.Barrier();
            case "if" -> new Lockstep.If(expression(), body(), accept("else") ? body() : List.of());
            case "while" -> new Lockstep.Loop(number(), expression(), body());
            case "block" -> new Lockstep.Block(number(), body());
            case "exit" -> new Lockstep.Exit(number());
            case "fault" -> perform(new Op.Fault(number()), expressions(3));
            case "store" -> {
                Expr mask = expression();
                yield perform(new Op.Store(access()), List.of(expression(), mask, expression()));
            }
            case "check" -> {
                List<Expr> operands = new ArrayList<>(expressions(1));
                expect("call");
                int routine = number();
                operands.addAll(expressions(routines.get(routine).parameters().size()));
                yield perform(new Op.Check(routine), operands);
            }
            case "atomic" -> atomic();
            default -> throw unexpected(keyword);
        };
    }

    private static Stmt perform(Op op, List<Expr> operands) {
        return new Lockstep.Perform(new Expr(op, TypeKind.VOID, operands));
    }

    private Stmt atomic() {
        Expr mask = expression();
        String method = text.remove();
        String target = text.remove();
        Op.Access access = access();
        List<Expr> operands = new ArrayList<>(List.of(expression(), mask));
        operands.addAll(expressions(method.equals("atomicCompareAndExchange") ? 2 : 1));
        boolean isShared = memories.get(access.memory()).source() instanceof Lockstep.Argument;
        Expr atomic = new Expr(new Op.Atomic(access, method, isShared), access.element(), operands);
        return target.equals("-") ? new Lockstep.Perform(atomic) : new Lockstep.Assign(variable(target), atomic);
    }

    private Op.Access access() {
        int memory = number();
        return new Op.Access(memory, memories.get(memory).unit(), type(), 0);
    }

    private List<Expr> expressions(int count) {
        return several(count, this::expression);
    }

    private Expr expression() {
        String name = text.remove();
        if (name.startsWith("$")) {
            Variable variable = variable(name);
            return leaf(new Op.Read(variable), variable.type());
        }
        return switch (name) {
            case "boolean", "int", "long", "float", "double" ->
                leaf(new Op.Constant(Long.parseLong(text.remove())), named(TypeKind.class, name));
            case "word" -> {
                TypeKind type = type();
                yield leaf(new Op.Word(LaneProgram.ARGUMENTS + word()), type);
            }
            case "size", "groupcount", "group" -> query(name, number(), TypeKind.LONG);
            case "groupsize" -> query(name, number(), TypeKind.INT);
            case "item", "subgroupsize" -> query(name, 0, TypeKind.INT);
            case "wholegroups" -> query(name, 0, TypeKind.BOOLEAN);
            case "load" -> {
                Op.Access access = access();
                yield new Expr(new Op.Load(access), Kinds.promoted(access.element()), expressions(1));
            }
            case "call" -> {
                int number = number();
                Routine routine = routines.get(number);
                yield new Expr(
                        new Op.Call(number),
                        routine.result().type(),
                        expressions(routine.parameters().size()));
            }
            case "math" -> new Expr(new Op.MathCall(text.remove()), TypeKind.DOUBLE, expressions(number()));
            case "convert" -> new Expr(Operator.CONVERT, type(), expressions(1));
            default -> {
                Operator operator = named(Operator.class, name);
                List<Expr> operands = expressions(operator.arity);
                yield new Expr(
                        operator,
                        operator.resultOf(
                                operands.getFirst().type(), operands.getLast().type()),
                        operands);
            }
        };
    }

    private static Expr query(String name, int axis, TypeKind type) {
        return leaf(new Op.Query(named(Op.Position.class, name), axis), type);
    }

    private static Expr leaf(Op op, TypeKind type) {
        return new Expr(op, type, List.of());
    }

    private static Variable variable(String name) {
        TypeKind type = switch (name.charAt(1)) {
            case 'b' -> TypeKind.BOOLEAN;
            case 'i' -> TypeKind.INT;
            case 'l' -> TypeKind.LONG;
            case 'f' -> TypeKind.FLOAT;
            case 'd' -> TypeKind.DOUBLE;
            default -> throw unexpected(name);
        };
        return new Variable(type, Integer.parseInt(name.substring(2)));
    }

    private int word() {
        int index = number();
        words = Math.max(words, index + 1);
        return index;
    }

    private int number() {
        return Integer.parseInt(text.remove());
    }

    private TypeKind type() {
        return named(TypeKind.class, text.remove());
    }

    private static <E extends Enum<E>> E named(Class<E> kind, String name) {
        return Enum.valueOf(kind, name.toUpperCase(Locale.ROOT));
    }

    private static <T> List<T> several(int count, Supplier<T> next) {
        List<T> all = new ArrayList<>();
        while (all.size() < count) {
            all.add(next.get());
        }
        return all;
    }

    private boolean accept(String word) {
        return word.equals(text.peek()) && text.poll() != null;
    }

    private void expect(String word) {
        if (!accept(word)) {
            throw unexpected(text.element());
        }
    }

    private static IllegalArgumentException unexpected(String word) {
        return new IllegalArgumentException("its code for lanes has \"" + word + "\" out of place");
    }
}
