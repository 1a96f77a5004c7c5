package dev.weft.processor.front;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.util.SourcePositions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.element.ModuleElement;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/** One of the user's files, for the {@link ShadowCompiler}. That has no modules, so it imports their packages instead. */
final class ShadowSource extends SimpleJavaFileObject {
    private static final Pattern BLANK = Pattern.compile("(?:\\s++|//.*+|/\\*[\\s\\S]*?\\*/)*+");

    private final CompilationUnitTree original;
    private final String text;
    private final int growth;

    ShadowSource(Javac user, CompilationUnitTree original, int number) {
        super(URI.create("shadow:/" + number + "/Source.java"), Kind.SOURCE);
        this.original = original;
        StringBuilder source = new StringBuilder(content(original.getSourceFile()));
        int length = source.length();
        SourcePositions positions = user.trees.getSourcePositions();
        for (ImportTree tree : List.copyOf(original.getImports()).reversed()) {
            ModuleElement module = Surroundings.importedModule(user, tree);
            if (module != null && !Surroundings.isJdk(module)) {
                int start = (int) positions.getStartPosition(original, tree);
                int end = (int) positions.getEndPosition(original, tree);
                String imports = Surroundings.exports(module)
                        .map(name -> "import " + name + ".*;")
                        .collect(Collectors.joining());
                source.replace(
                        start, end, imports + source.substring(start, end).replaceAll("[^\r\n]", ""));
            }
        }
        text = source.toString();
        growth = source.length() - length;
    }

    private static CharSequence content(JavaFileObject file) {
        try {
            return file.getCharContent(true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    CompilationUnitTree original() {
        return original;
    }

    String fileName() {
        return original.getSourceFile().getName().replaceFirst(".*[/\\\\]", "");
    }

    /** The first offset from this one that is neither space nor comment; -1 stays -1. */
    int nextToken(int offset) {
        Matcher blank = BLANK.matcher(text).region(Math.max(0, offset), text.length());
        return offset >= 0 && blank.lookingAt() ? blank.end() : offset;
    }

    /** Where a stretch of this text, after the imports, is in the original. */
    Span span(long start, long end) {
        return new Span(original, start - growth, Math.max(start, end) - growth);
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        return original.getSourceFile().isNameCompatible(simpleName, kind);
    }
}
