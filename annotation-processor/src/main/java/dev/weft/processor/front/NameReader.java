package dev.weft.processor.front;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.ParameterizedTypeTree;
import com.sun.source.tree.Tree;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Step;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.Optional;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import org.jspecify.annotations.Nullable;

/** Reads what names stand for: variables, fields and constants. */
final class NameReader {
    private final Member member;

    NameReader(Member member) {
        this.member = member;
    }

    Term read(ExpressionTree tree) {
        SourceFile file = member.file;
        ExpressionTree qualifier = tree instanceof MemberSelectTree select ? select.getExpression() : null;
        String name = (tree instanceof MemberSelectTree select
                        ? select.getIdentifier()
                        : ((IdentifierTree) tree).getName())
                .toString();
        if (name.equals("this") || name.equals("super")) {
            return member.self();
        }
        if (qualifier != null && name.equals("class")) {
            return new Term.ClassLiteral(file.types.typeRef(file.type(qualifier)));
        }
        if (qualifier != null && file.type(qualifier) instanceof ArrayType) {
            return new Term.Length(member.terms.read(qualifier));
        }
        VariableElement variable = file.element(tree, VariableElement.class);
        if (!variable.getKind().isField()) {
            return variable.getConstantValue() == null
                    ? new Term.Use(member.local(variable))
                    : constant(variable.getConstantValue());
        }
        boolean isStatic = variable.getModifiers().contains(Modifier.STATIC);
        // The constants of an enum are shared with the host, as static fields are.
        if (!variable.getModifiers().contains(Modifier.FINAL)
                && (isStatic || !Javac.isOrdinaryClass(Javac.owner(variable)))) {
            return file.refuse(
                    tree,
                    "kernels cannot use the mutable field " + name + ", because a device has no copy of it;"
                            + " make it final, or pass it as an argument");
        }
        return isStatic
                ? afterQualifier(qualifier, staticField(tree, variable))
                : instanceField(tree, qualifier, variable);
    }

    private Term staticField(Tree tree, VariableElement field) {
        String name = field.getSimpleName().toString();
        if (field.getKind() == ElementKind.ENUM_CONSTANT) {
            TypeRef.OfEnum type = member.file.types.enumRef(Javac.owner(field));
            return new Term.EnumConstant(type, type.constants().indexOf(name));
        }
        ClassRef owner = member.file.types.owner(field);
        if (owner.binaryName().equals("java.lang.System")) {
            return member.file.refuse(tree, "a device has no System." + name + "; print with the work item's printf");
        }
        return field.getConstantValue() == null
                ? new Term.StaticField(member.file.position(tree), owner, name)
                : constant(field.getConstantValue());
    }

    private Term instanceField(Tree tree, @Nullable ExpressionTree qualifier, VariableElement field) {
        TypeElement owner = Javac.owner(field);
        // javac inlines it, so it has its value even before a constructor has run.
        if (qualifier == null
                && field.getConstantValue() != null
                && (Javac.isOrdinaryClass(owner) || owner.getNestingKind() == NestingKind.ANONYMOUS)) {
            return constant(field.getConstantValue());
        }
        Term target = qualifier == null ? member.self() : member.terms.read(qualifier);
        return member.isConstructor() && target.equals(member.self())
                ? new Term.Use(member.local(field))
                : new Term.Field(
                        member.file.position(tree),
                        target,
                        field.getSimpleName().toString());
    }

    /** Java evaluates an expression that qualifies a static member, for its effects alone. */
    Term afterQualifier(@Nullable ExpressionTree qualifier, Term term) {
        if (qualifier == null || isType(qualifier) || qualifier instanceof IdentifierTree) {
            return term;
        }
        Position position = member.file.position(qualifier);
        return member.after(position, new Step.Evaluate(position, member.terms.read(qualifier)), term);
    }

    static boolean isSuper(@Nullable ExpressionTree qualifier) {
        return (qualifier instanceof IdentifierTree name && name.getName().contentEquals("super"))
                || (qualifier instanceof MemberSelectTree select
                        && select.getIdentifier().contentEquals("super"));
    }

    boolean isType(ExpressionTree tree) {
        return tree instanceof ParameterizedTypeTree
                || ((tree instanceof IdentifierTree || tree instanceof MemberSelectTree)
                        && member.file
                                .findElement(tree)
                                .filter(element -> !(element instanceof VariableElement))
                                .isPresent());
    }

    static Term constant(Object value) {
        return switch (value) {
            case Boolean flag -> new Term.Literal(Primitive.BOOLEAN, flag ? 1 : 0);
            case Character character -> new Term.Literal(Primitive.CHAR, character);
            case Long number -> new Term.Literal(Primitive.LONG, number);
            case Float number -> new Term.Literal(Primitive.FLOAT, Float.floatToRawIntBits(number));
            case Double number -> new Term.Literal(Primitive.DOUBLE, Double.doubleToRawLongBits(number));
            case Number number -> new Term.Literal(Primitive.INT, number.intValue());
            default -> new Term.Text(value.toString());
        };
    }

    /** The sum of two constants, one of them a string. */
    static Optional<Term> concatenated(Term left, Term right) {
        return text(left).flatMap(start -> text(right).map(end -> new Term.Text(start + end)));
    }

    private static Optional<String> text(Term term) {
        return switch (term) {
            case Term.Text(String text) -> Optional.of(text);
            case Term.Literal(Primitive type, long bits) -> Optional.of(String.valueOf(box(type, bits)));
            default -> Optional.empty();
        };
    }

    static Object box(Primitive type, long bits) {
        return switch (type) {
            case BOOLEAN -> bits != 0;
            case BYTE -> (byte) bits;
            case SHORT -> (short) bits;
            case CHAR -> (char) bits;
            case INT -> (int) bits;
            case LONG -> bits;
            case FLOAT -> Float.intBitsToFloat((int) bits);
            case DOUBLE -> Double.longBitsToDouble(bits);
        };
    }
}
