package dev.weft.processor.front;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import org.jspecify.annotations.Nullable;

/** A stretch of one of the user's source files, in characters. */
record Span(CompilationUnitTree unit, long start, long end) {
    /** The smallest tree that covers it. */
    Tree tree(Trees trees) {
        SourcePositions positions = trees.getSourcePositions();
        Tree[] smallest = {unit};
        new TreeScanner<@Nullable Void, @Nullable Void>() {
            @Override
            public @Nullable Void scan(@Nullable Tree tree, @Nullable Void nothing) {
                if (tree != null
                        && positions.getStartPosition(unit, tree) <= start
                        && end <= positions.getEndPosition(unit, tree)) {
                    smallest[0] = tree;
                    super.scan(tree, null);
                }
                return null;
            }
        }.scan(unit.getTypeDecls(), null);
        return smallest[0];
    }
}
