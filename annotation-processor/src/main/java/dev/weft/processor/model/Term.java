package dev.weft.processor.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression. Operands are evaluated from left to right. */
public sealed interface Term {
    /** Floating-point values are held as their raw bits, and the rest by their value. */
    record Literal(Primitive type, long bits) implements Term {}

    /** A constant string, which only {@code printf} and the library can use. */
    record Text(String text) implements Term {}

    record ClassLiteral(TypeRef type) implements Term {}

    record EnumConstant(TypeRef.OfEnum type, int ordinal) implements Term {}

    record Null() implements Term {}

    record Use(Local local) implements Term {}

    record This() implements Term {}

    record StaticField(Position position, ClassRef owner, String name) implements Term {}

    record Field(Position position, Term target, String name) implements Term {}

    record Index(Position position, Term array, Term index) implements Term {}

    record Length(Term array) implements Term {}

    record Negate(Term operand) implements Term {}

    /** Both {@code !} and {@code ~}. */
    record Not(Term operand) implements Term {}

    record Binary(Position position, Operator operator, Term left, Term right) implements Term {}

    record Convert(Primitive type, Term operand) implements Term {}

    /**
     * An arm of a {@code ?:} or {@code switch} that javac converts straight to the type that the context wants.
     *
     * @param bypassed the type that the specification would convert it to first, if any
     */
    record Direct(Primitive type, @Nullable Primitive bypassed, Term operand) implements Term {}

    /** A primitive, or its box, that is used as an object. */
    record Box(Primitive type, Term operand) implements Term {}

    /** A cast that the JVM checks. One to a primitive takes it out of its box. */
    record Cast(TypeRef type, Term operand) implements Term {}

    /** A cast from some other class to a box, which unlike one to its primitive lets a null pass. */
    record CastToBox(Primitive type, Term operand) implements Term {}

    /** {@code ==} on references. */
    record Same(Position position, Term left, Term right) implements Term {}

    /**
     * Whether the operand is an instance of the type. If it is, the variable holds it from here on.
     *
     * @param type null for a pattern that takes every value, even null
     */
    record Match(Position position, Term operand, @Nullable TypeRef type, Local binding) implements Term {}

    /** The selector of a {@code switch}, which unlike an operand of {@code ==} may not be null. */
    record NonNull(Term operand) implements Term {}

    /** Also {@code &&} and {@code ||}. The position is the condition's. */
    record Conditional(Position position, Term condition, Term ifTrue, Term ifFalse) implements Term {}

    /** The target is a {@link Use}, a {@link Field} or an {@link Index}. */
    record Assign(Position position, Term target, Term value) implements Term {}

    /** A compound assignment, {@code ++} or {@code --}: computed as {@code promoted}, stored as {@code type}. */
    record Update(
            Position position,
            Term target,
            Primitive type,
            Operator operator,
            Primitive promoted,
            Term operand,
            boolean yieldsOldValue)
            implements Term {}

    /**
     * The constructor of a record or an enum is called like a static method. That of a class has a receiver, and returns it.
     *
     * @param isDirect whether the named method runs, whatever the receiver overrides
     */
    record Call(
            Position position,
            MethodRef method,
            boolean isDirect,
            @Nullable Term receiver,
            List<Term> arguments) implements Term {}

    /** What a constructor ends with: the object that has these fields. */
    record Construct(ClassRef type, List<Term> fields) implements Term {}

    /** An object of an ordinary class, whose constructor has yet to run. */
    record Allocate(Position position, ClassRef type) implements Term {}

    /** {@code new element[d0][d1]…}. */
    record NewArray(Position position, TypeRef element, List<Term> dimensions) implements Term {}

    /** An array initialiser. */
    record ArrayOf(Position position, TypeRef element, List<Term> elements) implements Term {}

    /**
     * Also a method reference.
     *
     * @param implemented the keys of the methods that it is the body of
     * @param defaults as in {@link ClassModel}
     * @param interfaces its type: several only after a cast to an intersection
     */
    record Lambda(
            Position position,
            List<String> implemented,
            List<ClassRef> defaults,
            List<Local> parameters,
            Term body,
            List<ClassRef> interfaces)
            implements Term {}

    /** Statements that give a value by {@link Step.Leave}: a method's body, or a {@code switch}. */
    record Compute(int label, Step body) implements Term {}

    record Print(Position position, Term item, String format, List<Primitive> types, List<Term> arguments)
            implements Term {}

    /** The parts of the message that turn out to be constants are reported. */
    record Throw(Position position, String exception, List<Term> message) implements Term {}

    /** Java that cannot run on a device. It is an error only if a kernel reaches it. */
    record Refused(Position position, String message) implements Term {}
}
