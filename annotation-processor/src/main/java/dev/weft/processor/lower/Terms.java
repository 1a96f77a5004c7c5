package dev.weft.processor.lower;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.PrintSite;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.List;
import java.util.Optional;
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
            case Term.Null() -> context.references.literalNull();
            case Term.Use(Local local) -> context.frame().read(local);
            case Term.This() -> context.frame().self();
            case Term.StaticField field -> {
                context.at(field.position());
                yield context.constants.get(field.owner(), field.name());
            }
            case Term.Field field -> {
                Value target = evaluate(field.target());
                context.at(field.position());
                yield context.branches.dispatch(
                        context.references.require(target), object -> field(object, field.name()));
            }
            case Term.Index index -> context.accesses.element(index);
            case Term.Length(Term operand) -> {
                Value array = evaluate(operand);
                yield ArgumentArrays.is(array)
                        ? ArgumentArrays.length(context, array)
                        : new Value.Scalar(context.array(array).length().toInt());
            }
            case Term.Negate(Term operand) -> new Value.Scalar(Exprs.unary(Op.NEGATE, scalar(operand)));
            case Term.Not(Term operand) -> new Value.Scalar(Exprs.not(scalar(operand)));
            case Term.Convert(Primitive type, Term operand) ->
                new Value.Scalar(context.operators.cast(type, evaluate(operand)));
            case Term.Direct direct ->
                new Value.Scalar(context.operators.cast(direct.type(), evaluate(direct.operand())));
            case Term.Box(Primitive type, Term operand) -> context.casts.box(type, evaluate(operand));
            case Term.Cast(TypeRef type, Term operand) -> context.casts.cast(type, evaluate(operand));
            case Term.CastToBox(Primitive type, Term operand) -> context.casts.toBox(type, evaluate(operand));
            case Term.NonNull(Term operand) -> context.references.require(evaluate(operand));
            case Term.Match match -> context.casts.match(match);
            case Term.Same same -> {
                List<Value> operands = inOrder(List.of(same.left(), same.right()));
                context.at(same.position());
                yield new Value.Scalar(context.references.same(operands.get(0), operands.get(1)));
            }
            case Term.Binary binary -> {
                List<Value> operands = inOrder(List.of(binary.left(), binary.right()));
                context.at(binary.position());
                yield new Value.Scalar(context.operators.apply(binary.operator(), operands.get(0), operands.get(1)));
            }
            case Term.Conditional conditional -> {
                Expr condition = scalar(conditional.condition());
                context.at(conditional.position());
                yield context.branches.choose(
                        condition, () -> evaluate(conditional.ifTrue()), () -> evaluate(conditional.ifFalse()));
            }
            case Term.Assign assign -> context.assignments.assign(assign);
            case Term.Update update -> context.assignments.update(update);
            case Term.Call call -> context.calls.call(call);
            case Term.Construct(ClassRef type, List<Term> fields) -> construct(type, inOrder(fields));
            case Term.Allocate allocation -> context.instances.allocate(allocation);
            case Term.NewArray array -> context.allocations.newArray(array);
            case Term.ArrayOf array -> context.allocations.arrayOf(array);
            case Term.Lambda lambda ->
                new Value.Closure(lambda, context.frame(), context.constants.isEvaluating() ? 0 : context.loops.now());
            case Term.Compute compute -> context.steps.compute(compute);
            case Term.Print print -> print(print);
            case Term.Throw thrown -> {
                context.at(thrown.position());
                throw context.code.fail(describe(thrown));
            }
            case Term.Refused refused -> {
                context.at(refused.position());
                throw context.refuse(refused.message());
            }
        };
    }

    Value construct(ClassRef type, List<Value> fields) {
        return new Value.Struct(
                type,
                context.classes.get(type).fields().stream()
                        .map(ClassModel.Field::name)
                        .toList(),
                fields);
    }

    Value field(Value object, String name) {
        Optional<Value> value = switch (object) {
            case Value.Struct record -> record.field(name);
            case Value.Instance instance -> instance.fields().read(name);
            case Value.Ordinal constant -> Optional.of(context.constants.field(constant, name));
            default -> Optional.empty();
        };
        return value.orElseThrow(() -> context.unusable(object));
    }

    /** Dots stand for what is not known of the message. */
    private String describe(Term.Throw thrown) {
        StringBuilder message = new StringBuilder();
        for (Term part : thrown.message()) {
            if (!(part instanceof Term.Null) && evaluate(part) instanceof Value.Text(String text)) {
                message.append(text);
            } else if (!message.toString().endsWith("...")) {
                message.append("...");
            }
        }
        return message.isEmpty() ? thrown.exception() : thrown.exception() + ": " + message;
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
