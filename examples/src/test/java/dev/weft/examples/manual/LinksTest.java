package dev.weft.examples.manual;

import static dev.weft.examples.manual.ManualTest.CHECKOUT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each relative link in the manual leads to a file, and its anchor to a heading there. */
class LinksTest {
    private static final Pattern FENCED = Pattern.compile("^```.*?^```", Pattern.DOTALL | Pattern.MULTILINE);
    private static final Pattern CODE = Pattern.compile("`[^`\\n]*`");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!\\w+:)([^)]*)\\)");
    private static final Pattern HEADING = Pattern.compile("^#+ (.*)$", Pattern.MULTILINE);

    @Test
    void everyLinkResolves() throws IOException {
        List<Path> pages = new ArrayList<>(ManualTest.files(CHECKOUT.resolve("docs"), ".md"));
        Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md").forEach(name -> pages.add(CHECKOUT.resolve(name)));
        List<String> broken = new ArrayList<>();
        for (Path page : pages) {
            brokenLinks(page).forEach(link -> broken.add(CHECKOUT.relativize(page) + " has a broken link to " + link));
        }
        assertTrue(broken.isEmpty(), () -> String.join("\n", broken));
    }

    @Test
    void missingFilesAndHeadingsAreFound(@TempDir Path folder) throws IOException {
        Path page = Files.writeString(folder.resolve("a.md"), """
                # Java's `cpu`
                ## Twice
                ## Twice
                [good](#javas-cpu) [good](a.md#twice-1) [outside](https://example.org) `[code](c.md)`
                ![bad](b.png) [bad](a.md#twice-2) [bad](#comment)
                ```sh
                # Comment
                ```
                """);
        assertEquals(List.of("b.png", "a.md#twice-2", "#comment"), brokenLinks(page));
    }

    private static List<String> brokenLinks(Path page) {
        return RELATIVE_LINK
                .matcher(CODE.matcher(prose(page)).replaceAll(""))
                .results()
                .map(link -> link.group(1))
                .filter(link -> !resolves(page, link))
                .toList();
    }

    private static boolean resolves(Path page, String link) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        return Files.exists(target) && (parts.length == 1 || anchors(target).contains(parts[1]));
    }

    /** As GitHub makes them: in lower case, without punctuation, and numbered where they repeat. */
    private static Set<String> anchors(Path page) {
        Set<String> anchors = new HashSet<>();
        HEADING.matcher(prose(page)).results().forEach(heading -> {
            String words = heading.group(1).toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}_ -]", "");
            String plain = words.replace(' ', '-');
            String anchor = plain;
            for (int repeat = 1; !anchors.add(anchor); repeat++) {
                anchor = plain + "-" + repeat;
            }
        });
        return anchors;
    }

    private static String prose(Path page) {
        return FENCED.matcher(ManualTest.read(page)).replaceAll("");
    }
}
