package dev.weft.processor.lower;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.PrintSite;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Evaluates expressions. */
final class Terms {
    private final Lowering context;

    Terms(Lowering context) {
        this.context = context;
    }

    Value evaluate(Term term) {
        return context.nested(() -> context.code.bounded(dispatch(term)));
    }

    Expr scalar(Term term) {
        return context.scalar(evaluate(term));
    }

    List<Value> inOrder(List<Term> terms) {
        return context.code.inOrder(
                terms.stream().<Supplier<Value>>map(term -> () -> operand(term)).toList());
    }

    private Value operand(Term term) {
        Value value = evaluate(term);
        if (value == Value.Token.NOTHING) {
            throw context.unusable(value);
        }
        return value;
    }

    private Value dispatch(Term term) {
        return switch (term) {
            case Term.Literal(Primitive type, long bits) -> new Value.Scalar(new Expr.Constant(Type.of(type), bits));
            case Term.Text(String text) -> new Value.Text(text);
            case Term.ClassLiteral(TypeRef type) -> new Value.ClassLiteral(type);
            case Term.EnumConstant(TypeRef.OfEnum type, int ordinal) ->
                new Value.Ordinal(context.classes.use(type), Exprs.ofInt(ordinal));
            case Term.Use(Local local) -> context.frame().read(local);
            case Term.This() -> context.frame().self();
            case Term.StaticField field -> {
                context.at(field.position());
                yield context.constants.get(field.owner(), field.name());
            }
            case Term.Field field -> field(field);
            case Term.Index index -> context.accesses.element(index);
            case Term.Length(Term array) ->
                new Value.Scalar(context.array(evaluate(array)).length().toInt());
            case Term.Negate(Term operand) -> new Value.Scalar(Exprs.unary(Op.NEGATE, scalar(operand)));
            case Term.Not(Term operand) -> new Value.Scalar(Exprs.not(scalar(operand)));
            case Term.Convert(Primitive type, Term operand) ->
                new Value.Scalar(context.operators.cast(type, evaluate(operand)));
            case Term.Direct direct ->
                new Value.Scalar(context.operators.cast(direct.type(), evaluate(direct.operand())));
            case Term.Box(Primitive type, Term operand) -> context.casts.box(type, evaluate(operand));
            case Term.Cast(TypeRef type, Term operand) -> context.casts.cast(type, evaluate(operand));
            case Term.NonNull(Term operand) -> context.unset.require(evaluate(operand));
            case Term.Binary binary -> {
                List<Value> operands = inOrder(List.of(binary.left(), binary.right()));
                context.at(binary.position());
                yield new Value.Scalar(context.operators.apply(binary.operator(), operands.get(0), operands.get(1)));
            }
            case Term.Conditional conditional -> {
                Expr condition = scalar(conditional.condition());
                context.at(conditional.position());
                yield choose(condition, () -> evaluate(conditional.ifTrue()), () -> evaluate(conditional.ifFalse()));
            }
            case Term.Assign assign -> context.assignments.assign(assign);
            case Term.Update update -> context.assignments.update(update);
            case Term.Call call -> context.calls.call(call);
            case Term.Construct(ClassRef type, List<Term> fields) ->
                new Value.Struct(
                        type,
                        context.classes.get(type).fields().stream()
                                .map(ClassModel.Field::name)
                                .toList(),
                        inOrder(fields));
            case Term.NewArray array -> context.allocations.newArray(array);
            case Term.ArrayOf array -> context.allocations.arrayOf(array);
            case Term.Lambda lambda -> new Value.Closure(lambda, context.frame());
            case Term.Compute compute -> context.steps.compute(compute);
            case Term.Print print -> print(print);
            case Term.Refused refused -> {
                context.at(refused.position());
                if (!context.records.faultsInsteadOf(refused)) {
                    throw context.refuse(refused.message());
                }
                yield Value.Token.NOTHING;
            }
        };
    }

    /** One of two values, of which only the chosen one is evaluated. */
    Value choose(Expr condition, Supplier<Value> ifTrue, Supplier<Value> ifFalse) {
        if (condition instanceof Expr.Constant constant) {
            return (constant.bits() != 0 ? ifTrue : ifFalse).get();
        }
        Builder code = context.code;
        Origin origin = code.origin();
        Builder.Fragment<Value> then = code.capture(ifTrue);
        Builder.Fragment<Value> otherwise = code.capture(ifFalse);
        code.moveTo(origin);
        if (then.statements().isEmpty()
                && otherwise.statements().isEmpty()
                && areLikeScalars(then.value(), otherwise.value())) {
            Expr ifNot = context.scalar(otherwise.value());
            return then.value().map("", (_, ifSo) -> Exprs.select(condition, ifSo, ifNot));
        }
        Slot result = new Slot(context, "chosen");
        Function<Builder.Fragment<Value>, List<Stmt>> assigning = branch -> Stmts.concat(
                branch.statements(),
                code.capture(() -> result.assign(branch.value())).statements());
        code.append(List.of(new Stmt.If(origin, condition, assigning.apply(then), assigning.apply(otherwise))));
        return result.read();
    }

    private static boolean areLikeScalars(Value one, Value other) {
        if (one instanceof Value.Box a && other instanceof Value.Box b) {
            return a.type().equals(b.type());
        }
        return Value.Box.unwrap(one) instanceof Value.Scalar(Expr a)
                && Value.Box.unwrap(other) instanceof Value.Scalar(Expr b)
                && a.type().equals(b.type());
    }

    private Value field(Term.Field field) {
        Value target = evaluate(field.target());
        context.at(field.position());
        return switch (context.unset.require(target)) {
            case Value.Struct struct -> struct.field(field.name()).orElseThrow(() -> context.unusable(target));
            case Value.Ordinal constant -> context.constants.field(constant, field.name());
            default -> throw context.unusable(target);
        };
    }

    private Value print(Term.Print print) {
        evaluate(print.item());
        List<Expr> arguments = inOrder(print.arguments()).stream()
                .map(argument -> Exprs.rawBits(context.scalar(argument)))
                .toList();
        context.at(print.position());
        context.code.emit(new Stmt.Print(
                context.code.origin(),
                new PrintSite(print.format(), print.types()),
                Builtin.ITEM_INDEX.query(),
                arguments));
        return Value.Token.NOTHING;
    }
}
