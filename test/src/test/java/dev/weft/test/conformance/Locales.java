package dev.weft.test.conformance;

import java.util.List;
import java.util.Locale;

/** Turkish has a dotless i, German a decimal comma, and Egyptian Arabic digits of its own. */
final class Locales {
    private Locales() {}

    static void inEach(Runnable test) {
        Locale original = Locale.getDefault();
        try {
            for (String tag : List.of("tr-TR", "de-DE", "ar-EG")) {
                Locale.setDefault(Locale.forLanguageTag(tag));
                test.run();
            }
        } finally {
            Locale.setDefault(original);
        }
    }
}
