package dev.weft.backend.cuda;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weft.backend.KernelFacts.GroupShape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PTX from another compiler, read as far as its functions' signatures. The rest is for the assembler to judge. */
final class PtxText {
    private static final String INTEGER = "(0[xX]\\p{XDigit}{1,7}|\\d{1,9})U?";
    private static final Pattern STRING_OR_COMMENT = Pattern.compile("\"[^\"\n]*\"|//[^\n]*|(?s)/\\*.*?\\*/");
    private static final Pattern START = Pattern.compile("\\s*\\.version\\s");
    private static final Pattern WIDE_ADDRESSES = Pattern.compile("\\.address_size\\s+64\\b");
    private static final Pattern NAME = Pattern.compile("(?<![\\w$%.])[\\w$%]++(?!\\.)");
    private static final Pattern DYNAMIC = Pattern.compile("\\.extern\\s+\\.shared\\b[^;\\[]*?([\\w$%]+)\\s*\\[\\s*]");
    private static final Pattern REQUIRED =
            Pattern.compile("\\.reqntid\\s+" + INTEGER + ("(?:\\s*,\\s*" + INTEGER + ")?").repeat(2));

    private static final Pattern HEAD = Pattern.compile("""
            (?<![^\\s;}]) (?: \\.(?:visible|weak|extern) \\s+ )?
            \\.(?<kind> entry|func ) \\b \\s* (?: \\( [^)]* \\) \\s* )? (?<name> [\\w$%]++ ) \\s*
            (?: \\( (?<parameters> [^)]* ) \\) )?
            (?<directives> (?: \\.pragma [^;]* ; | \\.?[^{;.]++ )*+ ) [{;]
            """, Pattern.COMMENTS);

    /** Without comments, but with its lines where they were. */
    private final String text;

    private final List<Routine> routines = new ArrayList<>();
    private final Map<String, Routine> definitions = new HashMap<>();

    /**
     * A kernel or a function.
     *
     * @param body within the braces; empty for a prototype
     */
    record Routine(
            String name, boolean isKernel, String parameterText, String directives, String body, int start, int end) {
        /** Only for a kernel. */
        List<Parameter> parameters() {
            return Stream.of(parameterText.split(",", -1))
                    .filter(declaration -> !declaration.isBlank())
                    .map(Parameter::read)
                    .toList();
        }

        @Nullable
        GroupShape requiredShape() {
            Matcher sizes = REQUIRED.matcher(directives);
            return sizes.find()
                    ? new GroupShape(orOne(sizes.group(1)), orOne(sizes.group(2)), orOne(sizes.group(3)))
                    : null;
        }

        Stream<String> names() {
            return NAME.matcher(body).results().map(MatchResult::group);
        }
    }

    /**
     * A kernel's parameter.
     *
     * @param type such as {@code u64} or {@code samplerref}
     * @param bytes 0 for a type that has no size, or a declaration of a form that is not known
     * @param space what it points into, or {@code generic}; empty if it does not say that it is a pointer
     * @param alignment of what it points to, or of the array
     */
    record Parameter(String name, String type, int bytes, boolean isArray, String space, int alignment) {
        private static final Pattern FORM =
                Pattern.compile("\\s*\\.param\\s*(?:\\.align\\s+" + INTEGER + "\\s*)?\\.(?<type>\\w++)\\s*"
                        + "(?<pointer>\\.ptr\\s*(?:\\.(?<space>global|shared|const|local)\\s*)?)?"
                        + "(?:\\.align\\s+(?<pointee>\\d{1,9})\\s+)?(?<name>[\\w$%]++)\\s*"
                        + "(?:\\[\\s*(?<length>\\d{1,7})\\s*]\\s*)?");

        private static Parameter read(String declaration) {
            Matcher form = FORM.matcher(declaration);
            if (!form.matches()) {
                return new Parameter(declaration.strip(), "", 0, false, "", 1);
            }
            String type = form.group("type");
            int bits = type.matches("[bsuf]\\d{1,3}") ? Integer.parseInt(type.substring(1)) : 0;
            return new Parameter(
                    form.group("name"),
                    type,
                    bits / Byte.SIZE * orOne(form.group("length")),
                    form.group("length") != null,
                    form.group("pointer") == null ? "" : form.group("space") == null ? "generic" : form.group("space"),
                    Math.max(orOne(form.group(1)), orOne(form.group("pointee"))));
        }
    }

    /** Takes text with one character for each byte. A refusal's message is a clause, such as "it is truncated". */
    PtxText(String file) {
        // Editors add the byte-order mark, and compilers' interfaces the zeros.
        String bare = file.replaceFirst("^\u00EF\u00BB\u00BF", "").replace("\r", "");
        int zero = bare.indexOf(0);
        text = STRING_OR_COMMENT
                .matcher(zero >= 0 && bare.substring(zero).trim().isEmpty() ? bare.substring(0, zero) : bare)
                .replaceAll(found -> found.group().startsWith("\"")
                        ? "$0"
                        : " " + found.group().replaceAll("[^\n]+", ""));
        if (!START.matcher(text).lookingAt() || text.indexOf(0) >= 0) {
            throw new IllegalArgumentException("it is not PTX, which is text that starts with .version");
        } else if (!WIDE_ADDRESSES.matcher(text).find()) {
            throw new IllegalArgumentException("it lacks .address_size 64");
        }
        Matcher head = HEAD.matcher(text);
        for (int from = 0; head.find(from); from = routines.getLast().end) {
            boolean isDefined = head.group().endsWith("{");
            int end = isDefined ? closingBrace(head.end()) + 1 : head.end();
            routines.add(new Routine(
                    head.group("name"),
                    isDefined && head.group("kind").equals("entry"),
                    head.group("parameters") == null ? "" : head.group("parameters"),
                    head.group("directives"),
                    isDefined ? text.substring(head.end(), end - 1) : "",
                    head.start(),
                    end));
            if (isDefined) {
                definitions.put(head.group("name"), routines.getLast());
            }
        }
    }

    static PtxText of(byte[] file) {
        return new PtxText(new String(file, ISO_8859_1));
    }

    private static int orOne(@Nullable String number) {
        return number == null ? 1 : Integer.decode(number);
    }

    private int closingBrace(int from) {
        for (int at = from, depth = 1; at < text.length(); at++) {
            depth += text.charAt(at) == '{' ? 1 : text.charAt(at) == '}' ? -1 : 0;
            if (depth == 0) {
                return at;
            }
        }
        throw new IllegalArgumentException("it is truncated");
    }

    String text() {
        return text;
    }

    String textOf(Routine routine) {
        return text.substring(routine.start, routine.end);
    }

    List<Routine> kernels() {
        return routines.stream().filter(Routine::isKernel).toList();
    }

    /** The kernel, and the functions that it may call. */
    List<Routine> reachedBy(Routine kernel) {
        List<Routine> reached = new ArrayList<>();
        Set<String> seen = new HashSet<>(Set.of(kernel.name));
        for (Deque<Routine> rest = new ArrayDeque<>(List.of(kernel)); !rest.isEmpty(); ) {
            reached.add(rest.remove());
            reached.getLast()
                    .names()
                    .filter(name -> definitions.containsKey(name) && seen.add(name))
                    .map(definitions::get)
                    .filter(routine -> !routine.isKernel)
                    .forEach(rest::add);
        }
        return reached;
    }

    /** The names under which the dynamic shared memory is declared. */
    Set<String> dynamicArrays() {
        return DYNAMIC.matcher(text).results().map(array -> array.group(1)).collect(Collectors.toSet());
    }

    /** The module with other text for each routine, and {@code declarations} before the first. */
    byte[] rewritten(String declarations, Function<Routine, String> replacement) {
        StringBuilder result = new StringBuilder();
        int from = 0;
        for (Routine routine : routines) {
            result.append(text, from, routine.start).append(from == 0 ? declarations : "");
            String next = replacement.apply(routine);
            // The linker need not keep a kernel that it takes to be private.
            result.append(next.startsWith(".entry") ? ".visible " : "").append(next);
            from = routine.end;
        }
        return result.append(text, from, text.length()).toString().getBytes(ISO_8859_1);
    }
}
