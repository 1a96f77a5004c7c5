package dev.weft.internal.foreign;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A user's OpenCL C and its options, in a form that every driver reads alike.
 *
 * @param origin what to call it
 */
public record SourceText(String origin, String source, String options) {
    /** Up to the next white space that is outside quotes. An apostrophe in the middle of a name opens none. */
    private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*+\"|(?<=^|\\s|=|-[ID])'[^']*+'|\\S)++");

    private static final Pattern SPACED_MACRO = Pattern.compile("([^\"']*)([\"'])(?! ')([^\"\\\\]* [^\"\\\\]*)\\2");
    private static final Pattern UNSPELLABLE = Pattern.compile("[\"\\p{Cntrl}]|\\?\\?[=/'()!<>-]");
    private static final String DEFINE = "#define ";
    private static final boolean HAS_LINKS =
            FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

    public static SourceText of(String source, String options) {
        if (source.isBlank()) {
            throw new IllegalArgumentException("The OpenCL C is empty.");
        }
        // A byte-order mark is allowed only at the very start, where a back end may put something.
        return of("OpenCL C source", source.startsWith("\uFEFF") ? source.substring(1) : source, words(options));
    }

    /** The compiler reads the file itself, so that it looks for headers beside it first, and names it in messages. */
    public static SourceText of(Path file, String options) throws IOException {
        try (InputStream readable = Files.newInputStream(file)) {
            readable.read();
        }
        Path absolute = file.toAbsolutePath();
        if (!file.getFileSystem().equals(FileSystems.getDefault())
                || UNSPELLABLE.matcher(absolute.toString()).find()) {
            throw new IllegalArgumentException(file + " cannot be compiled where it is. The driver needs an ordinary"
                    + " file, with no quotation mark, control character or trigraph in its path.");
        }
        List<String> words = words(options);
        String folder = plain(String.valueOf(absolute.getParent()));
        words.add(include(folder));
        return of(file.toString(), "#include \"" + Path.of(folder).resolve(absolute.getFileName()) + "\"\n", words);
    }

    private static SourceText of(String origin, String text, List<String> words) {
        String macros = words.stream().filter(word -> word.startsWith(DEFINE)).collect(Collectors.joining());
        String options = words.stream().filter(word -> !word.startsWith(DEFINE)).collect(Collectors.joining(" "));
        String source = macros.isEmpty() ? text : macros + "#line 1\n" + text;
        if ((source + options).indexOf(0) >= 0) {
            throw new IllegalArgumentException("OpenCL C and its options cannot hold a NUL character.");
        }
        // Some drivers cache a build by its text alone, which would outlive an edit of what the text includes.
        String unique = (source + options).contains("include") ? "\n\n// " + UUID.randomUUID() + "\n" : "";
        return new SourceText(origin, source + unique, options);
    }

    /** Drivers differ in what separates options, and in where quotes may stand. */
    private static List<String> words(String options) {
        List<String> words = new ArrayList<>();
        Iterator<String> given =
                WORD.matcher(options).results().map(MatchResult::group).iterator();
        while (given.hasNext()) {
            String word = given.next();
            if (word.matches("[\"']-[ID].*")) {
                word = word.substring(1, 3) + word.charAt(0) + word.substring(3);
            }
            if (word.startsWith("-I") || word.startsWith("-D")) {
                String value = word.length() == 2 && given.hasNext() ? given.next() : word.substring(2);
                words.add(word.startsWith("-I") ? include(unquoted(value)) : define(value));
            } else {
                words.add(word);
            }
        }
        return words;
    }

    private static String unquoted(String value) {
        return value.matches("'.*'") ? value.substring(1, value.length() - 1) : value.replace("\"", "");
    }

    /**
     * Quotes round a value with no space are left, since they may make a string or a character. NVIDIA's driver would
     * drop them from an option, so any macro that has quotes becomes a line of the source.
     */
    private static String define(String macro) {
        Matcher spaced = SPACED_MACRO.matcher(macro);
        String plain = spaced.matches() ? spaced.group(1) + spaced.group(3) : macro;
        return macro.matches("[^\"']*")
                ? "-D" + macro
                : DEFINE + (plain.contains("=") ? plain.replaceFirst("=", " ") : plain + " 1").replaceAll("\\R", " ")
                        + "\n";
    }

    private static String include(String folder) {
        String name = plain(folder);
        return name.contains(" ") ? "-I \"" + name + "\"" : "-I " + name;
    }

    /**
     * PoCL 3.1 takes no space in a folder's name, quoted or not, and NVIDIA's driver includes no file from a folder with two
     * in a row. So such a folder goes by a link with a plain name.
     */
    private static String plain(String folder) {
        return HAS_LINKS && !folder.matches("[\\w./+-]*") ? linkTo(Path.of(folder)) : folder;
    }

    /** It lasts as long as the JVM, since a kernel may be built again for another sub-group size. */
    private static String linkTo(Path folder) {
        try {
            Path home = Files.createTempDirectory("weft-include");
            home.toFile().deleteOnExit();
            Path link = Files.createSymbolicLink(home.resolve("folder"), folder.toAbsolutePath());
            link.toFile().deleteOnExit();
            return link.toString();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot make a link to " + folder + " in java.io.tmpdir", e);
        }
    }
}
