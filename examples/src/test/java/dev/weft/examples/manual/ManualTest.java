package dev.weft.examples.manual;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the manual's Java and XML to files that the build compiles or runs. The README's are built as a project. */
class ManualTest {
    static final Path CHECKOUT = Path.of("")
            .toAbsolutePath()
            .resolve(Files.exists(Path.of("docs")) ? "" : "..")
            .normalize();
    private static final Pattern NOISE = Pattern.compile("//[^\\n]*|/\\*.*?\\*/|<!--.*?-->|\\s+", Pattern.DOTALL);

    @ParameterizedTest
    @ValueSource(strings = {"java", "xml"})
    void everyParagraphOfEverySnippetIsRealCode(String language) throws IOException {
        String code = files(CHECKOUT, "." + language).stream()
                .map(file -> essence(read(file)))
                .collect(Collectors.joining("\n"));
        Pattern block = Pattern.compile("```" + language + "\\R(.*?)```", Pattern.DOTALL);
        List<String> strays = new ArrayList<>();
        int paragraphs = 0;
        for (Path page : files(CHECKOUT.resolve("docs"), ".md")) {
            for (Matcher snippet = block.matcher(read(page)); snippet.find(); ) {
                for (String paragraph : snippet.group(1).split("\\n\\s*\\n", -1)) {
                    paragraphs++;
                    if (!code.contains(essence(paragraph))) {
                        strays.add(page.getFileName() + " has code that is in no source file:\n" + paragraph);
                    }
                }
            }
        }
        assertTrue(paragraphs > 0 && strays.isEmpty(), () -> String.join("\n", strays));
    }

    private static String essence(String code) {
        return NOISE.matcher(code).replaceAll("");
    }

    static List<Path> files(Path folder, String suffix) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> children = Files.list(folder)) {
            for (Path child : children.toList()) {
                String name = child.getFileName().toString();
                if (name.endsWith(suffix)) {
                    found.add(child);
                } else if (Files.isDirectory(child) && !name.equals("target") && !name.startsWith(".")) {
                    found.addAll(files(child, suffix));
                }
            }
        }
        return found;
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
