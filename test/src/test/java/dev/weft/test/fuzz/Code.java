package dev.weft.test.fuzz;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Java text, with just enough structure to be made smaller. */
sealed interface Code {
    record Text(String text) implements Code {}

    /** Parts in a row. It is an expression if it has a type, and something that may be left out if it is optional. */
    record Node(@Nullable Type type, boolean optional, List<Code> parts) implements Code {}

    /** Each {@code #} in the pattern stands for an argument: code, a list of code, or anything to print. */
    static Code of(String pattern, Object... arguments) {
        return new Node(null, false, fill(pattern, arguments));
    }

    static Code expression(Type type, String pattern, Object... arguments) {
        return new Node(type, false, fill(pattern, arguments));
    }

    /** A statement or a member, on lines of its own. */
    static Code statement(String pattern, Object... arguments) {
        return new Node(null, true, fill(pattern.strip() + "\n", arguments));
    }

    /** javac takes {@code yield (switch (n) { case 1, 2 -> …})} for a call, because of the comma. */
    static Code yielding(Code value) {
        String text = value.source();
        return of(text.startsWith("(") && text.contains(",") ? "yield (#);" : "yield #;", value);
    }

    static Code commas(List<?> items) {
        return of("#, ".repeat(items.size()).replaceFirst(", $", ""), items.toArray());
    }

    /** The text, indented by its braces. */
    default String source() {
        StringBuilder flat = new StringBuilder();
        appendTo(flat);
        StringBuilder indented = new StringBuilder();
        int depth = 0;
        for (String line : flat.toString().lines().map(String::strip).toList()) {
            depth -= line.startsWith("}") ? 1 : 0;
            indented.append("    ".repeat(depth)).append(line).append('\n');
            depth += line.endsWith("{") ? 1 : 0;
        }
        return indented.toString();
    }

    default int length() {
        return switch (this) {
            case Text text -> text.text().length();
            case Node node -> node.parts().stream().mapToInt(Code::length).sum();
        };
    }

    private void appendTo(StringBuilder out) {
        switch (this) {
            case Text text -> out.append(text.text());
            case Node node -> node.parts().forEach(part -> part.appendTo(out));
        }
    }

    private static List<Code> fill(String pattern, Object[] arguments) {
        String[] between = pattern.split("#", -1);
        if (between.length != arguments.length + 1) {
            throw new IllegalArgumentException(arguments.length + " arguments for " + pattern);
        }
        List<Code> parts = new ArrayList<>(List.of(new Text(between[0])));
        for (int i = 0; i < arguments.length; i++) {
            switch (arguments[i]) {
                case Code code -> parts.add(code);
                case List<?> list -> list.forEach(item -> parts.add((Code) item));
                case Object other -> parts.add(new Text(other.toString()));
            }
            parts.add(new Text(between[i + 1]));
        }
        return parts;
    }
}
