package dev.weft.processor.ir;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Predicate;

/** Gives things distinct names in some target language, as close to those wanted as it allows. */
public final class Names {
    private static final int LONGEST = 60;

    private final Predicate<String> reserved;
    private final Map<Object, String> names = new HashMap<>();
    private final Map<String, Integer> taken = new HashMap<>();

    /** Unrolling makes many things that want the same name. */
    private final Map<String, String> legal = new HashMap<>();

    /** {@code reserved} tests for names that the language keeps; those get an underscore. */
    public Names(Predicate<String> reserved) {
        this.reserved = reserved;
    }

    /** For a function's own variables, which may repeat those of other functions. */
    public Names nested() {
        Names inner = new Names(reserved);
        names.forEach((thing, name) -> {
            if (thing instanceof Routine) {
                inner.names.put(thing, name);
                inner.taken.put(name, 1);
            }
        });
        return inner;
    }

    public String of(Variable variable) {
        return of(variable, variable.name());
    }

    public String of(Memory memory) {
        return of(memory, memory.name());
    }

    public String of(Label label) {
        return of(label, label.name());
    }

    public String of(Routine routine) {
        return of(routine, routine.name());
    }

    public String of(Object thing, String wanted) {
        return names.computeIfAbsent(thing, _ -> fresh(wanted));
    }

    public String fresh(String wanted) {
        String base =
                legal.computeIfAbsent(wanted, _ -> reserved.test(ascii(wanted)) ? ascii(wanted) + "_" : ascii(wanted));
        String name = base;
        while (taken.putIfAbsent(name, 1) != null) {
            name = base + "_" + taken.merge(base, 2, (count, _) -> count + 1);
        }
        return name;
    }

    /** Letters, digits and underscores, starting with a letter. */
    public static String ascii(String name) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c < 128 && Character.isLetterOrDigit(c)) {
                text.append(c);
            } else {
                text.append(c < 128 ? "_" : "_u" + HexFormat.of().toHexDigits(c));
            }
        }
        if (text.isEmpty() || !Character.isLetter(text.charAt(0))) {
            text.insert(0, 'v');
        }
        return text.substring(0, Math.min(text.length(), LONGEST));
    }
}
