package dev.weft.processor.front;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.weft.processor.model.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.ArrayType;
import org.jspecify.annotations.Nullable;

/** Finds the arrays that a file's code visibly changes, and that therefore cannot be tables. */
final class TableWrites extends Writes {
    private static final Pattern CHANGES_FIRST = Pattern.compile("fill|sort|setAll|parallel(Sort|SetAll|Prefix)");

    private final SourceFile file;
    private final Map<Element, Position> first = new HashMap<>();
    private boolean initialising;

    TableWrites(SourceFile file) {
        super(file);
        this.file = file;
        scan(file.unit.getTypeDecls(), null);
    }

    Optional<Position> of(Element field) {
        return Optional.ofNullable(first.get(field));
    }

    @Override
    void elementOf(Element array, Tree write) {
        first.computeIfAbsent(array, _ -> file.position(write));
    }

    @Override
    public @Nullable Void scan(@Nullable Tree tree, @Nullable Void nothing) {
        boolean outer = initialising;
        switch (tree) {
            case BlockTree block -> initialising |= block.isStatic();
            case MethodInvocationTree call -> changedBy(call).forEach(this::handedOver);
            case VariableTree alias
            when initialising && alias.getInitializer() != null -> handedOver(alias.getInitializer());
            case null, default -> {}
        }
        super.scan(tree, null);
        initialising = outer;
        return null;
    }

    /** A static block that hands an array to anything is taken to be filling it. */
    private List<? extends ExpressionTree> changedBy(MethodInvocationTree call) {
        List<? extends ExpressionTree> arguments = call.getArguments();
        if (initialising || !(file.findElement(call).orElse(null) instanceof ExecutableElement method)) {
            return initialising ? arguments : List.of();
        }
        String owner = Javac.owner(method).getQualifiedName().toString();
        if (owner.equals("java.util.Arrays")
                && CHANGES_FIRST.matcher(method.getSimpleName()).matches()) {
            return arguments.stream().limit(1).toList();
        }
        return owner.equals("java.lang.System") && method.getSimpleName().contentEquals("arraycopy")
                ? arguments.stream().skip(2).limit(1).toList()
                : List.of();
    }

    private void handedOver(ExpressionTree tree) {
        Tree root = tree;
        while (root instanceof ArrayAccessTree row) {
            root = row.getExpression();
        }
        if (file.javac.trees.getTypeMirror(Javac.path(file.unit, tree)) instanceof ArrayType) {
            file.findElement(root).ifPresent(array -> elementOf(array, tree));
        }
    }
}
