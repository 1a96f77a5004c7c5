package dev.weft.script;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.SimpleJavaFileObject;

/** A source file in memory. As with {@code java Name.java}, its classes may have any names. */
final class SourceText extends SimpleJavaFileObject {
    private final String name;
    private final String text;
    private final List<String> classes;

    private SourceText(String name, String text, List<String> classes) {
        super(URI.create("text:/Source.java"), Kind.SOURCE);
        this.name = name;
        this.text = text;
        this.classes = classes;
    }

    /**
     * Launchers cannot name the class of a compact source file, so its members are put in one. No line is added.
     *
     * @param name of the file, without its extension
     * @param imports further ones, as Java
     */
    static SourceText of(JavaCompiler compiler, String name, String text, String imports) throws IOException {
        List<SourceText> asGiven = List.of(new SourceText(name, text, List.of()));
        JavacTask parser = (JavacTask)
                compiler.getTask(null, null, new DiagnosticCollector<>(), List.of("-proc:none"), null, asGiven);
        CompilationUnitTree unit = parser.parse().iterator().next();
        SourcePositions positions = Trees.instance(parser).getSourcePositions();
        int header = (int) Math.max(
                0,
                positions.getEndPosition(
                        unit,
                        unit.getImports().isEmpty()
                                ? unit.getPackage()
                                : unit.getImports().getLast()));
        List<ClassTree> types = unit.getTypeDecls().stream()
                .filter(ClassTree.class::isInstance)
                .map(ClassTree.class::cast)
                .toList();
        boolean isCompact = !types.isEmpty() && positions.getEndPosition(unit, types.getFirst()) < 0;
        String start = text.substring(0, header) + imports;
        if (isCompact) {
            String identifier = name.replaceAll("^(?=\\P{javaJavaIdentifierStart})|\\P{javaJavaIdentifierPart}", "_");
            String members = text.substring(header);
            return new SourceText(
                    name,
                    start + "import module java.base; final class " + identifier + " { " + members + "\n}",
                    List.of(identifier));
        }
        String prefix = unit.getPackage() == null ? "" : unit.getPackageName() + ".";
        return new SourceText(
                name,
                start + text.substring(header),
                types.stream().map(type -> prefix + type.getSimpleName()).toList());
    }

    /** The binary names of the top-level ones, in order. */
    List<String> classes() {
        return classes;
    }

    @Override
    public String getName() {
        return name + Kind.SOURCE.extension;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        return kind == Kind.SOURCE && !simpleName.endsWith("-info");
    }
}
