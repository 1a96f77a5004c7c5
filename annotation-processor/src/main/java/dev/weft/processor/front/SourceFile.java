package dev.weft.processor.front;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.SourcePositions;
import dev.weft.processor.model.Position;
import dev.weft.processor.model.Term;
import java.util.IdentityHashMap;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.tools.Diagnostic;

/** One attributed source file: the types, elements and positions of its trees. */
final class SourceFile {
    private static final int LONGEST_QUOTE = 120;

    final Javac javac;
    final TypeReader types;
    final CompilationUnitTree unit;

    private final ShadowSource source;
    private final IdentityHashMap<Position, Span> places;
    private final SourcePositions offsets;
    private final String name;

    SourceFile(Javac javac, CompilationUnitTree unit, ShadowSource source, IdentityHashMap<Position, Span> places) {
        this.javac = javac;
        this.unit = unit;
        this.source = source;
        this.places = places;
        types = new TypeReader(javac);
        offsets = javac.trees.getSourcePositions();
        name = source.fileName();
    }

    TypeMirror type(Tree tree) {
        TypeMirror type = javac.trees.getTypeMirror(Javac.path(unit, tree));
        if (type == null || type.getKind() == TypeKind.ERROR) {
            throw new Javac.ErroneousException();
        }
        return type;
    }

    Optional<Element> findElement(Tree tree) {
        return Optional.ofNullable(javac.trees.getElement(Javac.path(unit, tree)));
    }

    <E extends Element> E element(Tree tree, Class<E> kind) {
        return findElement(tree).filter(kind::isInstance).map(kind::cast).orElseThrow(Javac.ErroneousException::new);
    }

    Position position(Tree tree) {
        return position(tree, "");
    }

    /** A position that carries the tree's text. */
    Position quoted(Tree tree) {
        return position(tree, quote(tree));
    }

    static String quote(Tree tree) {
        String text = (tree instanceof ParenthesizedTree inner ? inner.getExpression() : tree)
                .toString()
                .replaceAll("\\s+", " ");
        return text.length() <= LONGEST_QUOTE ? text : text.substring(0, LONGEST_QUOTE) + "...";
    }

    private Position position(Tree tree, String text) {
        return position(offset(tree), offsets.getStartPosition(unit, tree), offsets.getEndPosition(unit, tree), text);
    }

    Position position(Diagnostic<?> error) {
        return position(error.getPosition(), error.getStartPosition(), error.getEndPosition(), "");
    }

    private Position position(long offset, long start, long end, String text) {
        Position position = new Position(name, (int) unit.getLineMap().getLineNumber(Math.max(0, offset)), text);
        places.put(position, source.span(start, end));
        return position;
    }

    boolean isIn(Tree tree, Diagnostic<?> error) {
        return offsets.getStartPosition(unit, tree) <= error.getPosition()
                && error.getPosition() < offsets.getEndPosition(unit, tree);
    }

    /** A call or an operation is on the line of its name or operator. */
    private long offset(Tree tree) {
        long offset = switch (tree) {
            case MethodInvocationTree call -> offsets.getEndPosition(unit, call.getMethodSelect()) - 1;
            case MethodTree method
            when method.getReturnType() != null -> offsets.getStartPosition(unit, method.getReturnType());
            case BinaryTree binary -> after(binary.getLeftOperand());
            case CompoundAssignmentTree assignment -> after(assignment.getVariable());
            default -> -1;
        };
        return offset >= 0 ? offset : offsets.getStartPosition(unit, tree);
    }

    private long after(Tree operand) {
        return source.nextToken((int) offsets.getEndPosition(unit, operand));
    }

    Term refuse(Tree tree, String message) {
        return new Term.Refused(position(tree), message);
    }
}
