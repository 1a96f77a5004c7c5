package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.Code.expression;
import static dev.weft.test.fuzz.Type.Primitive.BOOLEAN;
import static dev.weft.test.fuzz.Type.Primitive.DOUBLE;
import static dev.weft.test.fuzz.Type.Primitive.INT;
import static dev.weft.test.fuzz.Type.Primitive.LONG;

import dev.weft.test.fuzz.Scope.Variable;
import dev.weft.test.fuzz.Type.Primitive;
import java.util.List;

/** Random expressions. They have side effects, but never throw, and never look at the payload of a NaN. */
record Expressions(Program program) {
    Code of(Type type, Scope scope, int depth) {
        if (depth <= 0) {
            return leaf(type, scope);
        }
        int inner = depth - 1;
        Dice.Choice choice = dice().choice()
                .add(4, () -> leaf(type, scope))
                .add(2, () -> conditional(type, scope, inner))
                .addIf(depth > 1, 1, () -> switchExpression(type, scope, inner))
                .addIf(canAssign(type, scope), 4, () -> expression(type, "(#)", assignment(type, scope, inner)));
        program.calls.offer(choice, type, scope, inner);
        program.references.offer(choice, type, scope, inner);
        switch (type) {
            case Primitive primitive -> offerOperators(choice, primitive, scope, inner);
            case Type.Struct struct -> choice.add(6, () -> construction(struct, scope, inner));
            case Type.Sealed _, Type.OrNull _, Type.WholeArray _ ->
                choice.add(6, () -> program.references.creation(type, scope, inner));
            default -> {}
        }
        return choice.make();
    }

    boolean canAssign(Type type, Scope scope) {
        return !assignable(type, scope).isEmpty();
    }

    /** Without parentheses, so that it can be a statement too. */
    Code assignment(Type type, Scope scope, int depth) {
        Code place = element(dice().pick(assignable(type, scope)), scope, depth);
        Dice.Choice choice =
                dice().choice().add(2, () -> Code.of("# = #", place, program.mixes.assignable(type, scope, depth)));
        if (type == BOOLEAN) {
            choice.add(3, () -> Code.of("# #= #", place, dice().pick("&", "|", "^"), of(type, scope, depth)));
        } else if (type instanceof Primitive number) {
            choice.add(2, () -> Code.of(dice().pick("#++", "#--", "++#", "--#"), place));
            choice.add(5, () -> compoundAssignment(number, place, scope, depth));
            choice.add(1, () -> Code.of("# #= #", place, operator(false), program.mixes.any(scope, depth - 1)));
        }
        return choice.make();
    }

    /** An index into a private array or a row. */
    Code index(Scope scope, int depth) {
        if (dice().oneIn(3)) {
            return Code.of("#", dice().between(0, Type.Array.LENGTH - 1));
        }
        String intoBounds =
                dice().oneIn(4) ? dice().pick("(# >>> 30)", "Math.abs(# % 4)", "Math.clamp(#, 0, 3)") : "(# & 3)";
        return Code.of(intoBounds, of(INT, scope, depth));
    }

    /** Zero is the only divisor that is left out, because the minimum over -1 is wanted. */
    Code divisor(Primitive type, Scope scope, int depth) {
        return Code.of(dice().pick("nonZero(#)", "(# | 1)"), of(type, scope, depth));
    }

    Code leaf(Type type, Scope scope) {
        List<Variable> variables = scope.variables(variable -> variable.type().equals(type));
        List<Variable> arrays = scope.arraysOf(type, false);
        List<Variable> numbers =
                scope.variables(variable -> variable.type() instanceof Primitive && variable.type() != BOOLEAN);
        return dice().choice()
                .addIf(
                        !numbers.isEmpty() && (type instanceof Primitive || type instanceof Type.Suit),
                        variables.isEmpty() ? 6 : 2,
                        () -> converted(dice().pick(numbers).name(), type))
                .addIf(
                        !variables.isEmpty(),
                        8,
                        () -> expression(type, "#", dice().pick(variables).name()))
                .addIf(!arrays.isEmpty(), 2, () -> expression(type, "#", element(dice().pick(arrays), scope, 0)))
                .addIf(!scope.buffersOf(type).isEmpty(), 3, () -> load(type, scope, 0))
                .add(2, () -> constant(type, scope))
                .make();
    }

    Code load(Type type, Scope scope, int depth) {
        Buffer buffer = dice().pick(scope.buffersOf(type));
        Code index = index(scope, depth);
        int length = Buffer.ROW_LENGTH;
        return dice().choice()
                .add(12, () -> expression(type, "#.get(row + #)", buffer, index))
                .add(1, () -> expression(type, "#.slice(row, row + #).get(#)", buffer, length, index))
                .add(
                        1,
                        () -> expression(
                                type,
                                "#.view(#, #).transposed().get(#, row / #)",
                                buffer,
                                Buffer.ROWS,
                                length,
                                index,
                                length))
                .addIf(
                        buffer.hasAtomics(),
                        1,
                        () -> expression(
                                type, "#.get##(row).y()", buffer, buffer.stem, type == LONG || type == DOUBLE ? 2 : 4))
                .add(
                        1,
                        () -> expression(
                                type,
                                "#.slice(row, row + #).view(#).slice(0, #, -1, -1).withOrigin(-1).get(# - 1)",
                                buffer,
                                length,
                                length,
                                length - 1,
                                index))
                .addIf(buffer.element.isIntegral(), 4, () -> loadAsAnotherType(buffer, index))
                .make();
    }

    /** From the item's row of an array of integers: the bits of a NaN may differ between devices. */
    private Code loadAsAnotherType(Buffer buffer, Code index) {
        int rowBytes = Buffer.ROW_LENGTH * buffer.bytes();
        Buffer other = dice().pick(Buffer.ALL.stream()
                .filter(each -> each != buffer && each.bytes() <= rowBytes)
                .toList());
        int last = rowBytes / other.bytes() - 1;
        String part = "%s.slice(row, row + %d).as%s()".formatted(buffer, Buffer.ROW_LENGTH, other.plural());
        return rowBytes >= 16 && !other.hasAtomics() && dice().oneIn(2)
                ? expression(
                        buffer.element, "((#) #.get#(0).get((int) # + 4))", buffer.element, part, other.vector(), index)
                : expression(buffer.element, "((#) #.get((# * 5) & #))", buffer.element, part, index, last);
    }

    /** Keeps expressions from folding to constants where no variable has the type. */
    private Code converted(String number, Type type) {
        if (type instanceof Type.Suit) {
            return expression(type, "(# > 0 ? Suit.# : Suit.HEARTS)", number, dice().pick(Type.Suit.CONSTANTS));
        }
        return type == BOOLEAN ? expression(type, "(# < 1)", number) : expression(type, "((#) #)", type, number);
    }

    private Code constant(Type type, Scope scope) {
        return switch (type) {
            case Primitive primitive -> program.values.literal(primitive);
            case Type.Struct struct -> construction(struct, scope, 0);
            case Type.Suit _ -> expression(type, "Suit.#", dice().pick(Type.Suit.CONSTANTS));
            case Type.Array _ -> Code.of(type.zero());
            case Type.Sealed _, Type.OrNull _, Type.Meter _, Type.WholeArray _ ->
                program.references.creation(type, scope, 0);
        };
    }

    private void offerOperators(Dice.Choice choice, Primitive type, Scope scope, int depth) {
        program.mixes.offer(choice, type, scope, depth);
        if (type == BOOLEAN) {
            choice.add(12, () -> comparison(program.primitive(), scope, depth))
                    .add(1, () -> comparison(new Type.Suit(), scope, depth))
                    .add(2, () -> expression(type, "(!#)", of(type, scope, depth)))
                    .add(
                            5,
                            () -> infix(
                                    type,
                                    of(type, scope, depth),
                                    dice().pick("&&", "||", "&&", "||", "&", "|", "^"),
                                    of(type, scope, depth)));
            return;
        }
        choice.add(6, () -> expression(type, "((#) #)", type, of(dice().pick(DOUBLE.andNarrower()), scope, depth)));
        if (type.isPromoted()) {
            choice.add(14, () -> arithmetic(type, scope, depth))
                    .add(
                            2,
                            () -> expression(
                                    type,
                                    "(##)",
                                    type.isIntegral() ? dice().pick("-", "~", "+") : "-",
                                    of(promotingTo(type), scope, depth)))
                    .addIf(
                            type.isIntegral(),
                            4,
                            () -> infix(
                                    type,
                                    of(promotingTo(type), scope, depth),
                                    shift(),
                                    of(dice().pick(LONG.andNarrower()), scope, depth)))
                    .addIf(
                            !type.isIntegral(),
                            3,
                            () -> infix(
                                    type,
                                    infix(type, leaf(type, scope), "*", of(type, scope, depth)),
                                    dice().pick("+", "-"),
                                    leaf(type, scope)))
                    .addIf(type == INT, 1, () -> expression(type, "#.ordinal()", of(new Type.Suit(), scope, depth)));
        }
    }

    private Code arithmetic(Primitive type, Scope scope, int depth) {
        Primitive[] operands = {promotingTo(type), dice().oneIn(3) ? dice().pick(type.andNarrower()) : type};
        int left = dice().between(0, 1);
        String operator = operator(type.isIntegral());
        return infix(
                type,
                of(operands[left], scope, depth),
                operator,
                rightOperand(operator, type.isIntegral(), operands[1 - left], scope, depth));
    }

    private Code compoundAssignment(Primitive type, Code place, Scope scope, int depth) {
        Primitive operand = dice().oneIn(2) ? type : dice().pick(DOUBLE.andNarrower());
        boolean integral = type.isIntegral() && operand.isIntegral();
        String operator = integral && dice().oneIn(4) ? shift() : operator(integral);
        return Code.of("# #= #", place, operator, rightOperand(operator, integral, operand, scope, depth));
    }

    private Code rightOperand(String operator, boolean integral, Primitive type, Scope scope, int depth) {
        return integral && "/%".contains(operator) ? divisor(type, scope, depth) : of(type, scope, depth);
    }

    private Code comparison(Type type, Scope scope, int depth) {
        boolean ordered = type instanceof Primitive && type != BOOLEAN;
        Type other = ordered && dice().oneIn(3) ? dice().pick(DOUBLE.andNarrower()) : type;
        String operator = ordered ? dice().pick("<", "<=", ">", ">=", "==", "!=") : dice().pick("==", "!=");
        return infix(BOOLEAN, of(type, scope, depth), operator, of(other, scope, depth));
    }

    private Code conditional(Type type, Scope scope, int depth) {
        Type other = type instanceof Primitive number && number.isPromoted() && dice().oneIn(3)
                ? dice().pick(number.andNarrower())
                : type;
        return expression(
                type, "(# ? # : #)", of(BOOLEAN, scope, depth), of(type, scope, depth), of(other, scope, depth));
    }

    private Code switchExpression(Type type, Scope scope, int depth) {
        Selector selector = Selector.random(program, scope, depth);
        List<Code> arms = selector.labels().stream()
                .map(label -> arm(label, type, scope, depth - 1))
                .toList();
        return expression(type, "(switch (#) {\n#})", selector.value(), arms);
    }

    private Code arm(String label, Type type, Scope scope, int depth) {
        if (dice().oneIn(4)) {
            Scope block = scope.withoutJumps();
            block.withJump(from -> Code.yielding(leaf(type, from)));
            return Code.statement(
                    "# -> {\n##\n}",
                    label,
                    program.statements.block(block, 1, 2, depth),
                    Code.yielding(of(type, block, depth)));
        }
        return Code.statement("# -> #;", label, of(type, scope, depth));
    }

    private Code construction(Type.Struct type, Scope scope, int depth) {
        List<Code> components = type.components().stream()
                .map(component -> program.mixes.assignable(component, scope, depth))
                .toList();
        return expression(type, "new #(#)", type, Code.commas(components));
    }

    /** The variable itself, or one of its elements if it is an array. */
    private Code element(Variable variable, Scope scope, int depth) {
        Code place = Code.of("#", variable.name());
        for (int axis = 0; variable.type() instanceof Type.Array array && axis < array.rank(); axis++) {
            place = Code.of("#[#]", place, index(scope, depth));
        }
        return place;
    }

    private static List<Variable> assignable(Type type, Scope scope) {
        return scope.variables(variable -> variable.writable()
                && type.equals(variable.type() instanceof Type.Array array ? array.element() : variable.type()));
    }

    private Primitive promotingTo(Primitive type) {
        return type == INT && dice().oneIn(3) ? dice().pick(INT.andNarrower()) : type;
    }

    private String operator(boolean integral) {
        return integral && dice().oneIn(3)
                ? dice().pick("&", "|", "^")
                : dice().pick("+", "-", "*", "+", "-", "*", "/", "%");
    }

    private String shift() {
        return dice().pick("<<", ">>", ">>>");
    }

    private static Code infix(Type type, Code left, String operator, Code right) {
        return expression(type, "(# # #)", left, operator, right);
    }

    private Dice dice() {
        return program.dice;
    }
}
