package dev.weft.benchmarks.wide;

import dev.weft.benchmarks.Options;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The command line after {@code wide}. */
record WideOptions(Half half, List<Member> members, boolean small, int rounds, Optional<String> rival) {
    static final String USAGE =
            "Arguments: wide [--tuning | --held-out] [--small] [--rounds <n>] [--against <device>] [<name>...]";

    private static final int DEFAULT_ROUNDS = 7;

    static WideOptions parse(List<String> arguments) {
        Half half = Half.TUNING;
        boolean small = false;
        int rounds = DEFAULT_ROUNDS;
        Optional<String> rival = Optional.empty();
        List<String> names = new ArrayList<>();
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            switch (argument) {
                case "--tuning" -> half = Half.TUNING;
                case "--held-out" -> half = Half.HELD_OUT;
                case "--small" -> small = true;
                case "--rounds" -> rounds = Options.rounds(rest);
                case "--against" -> rival = Optional.of(Options.device(rest));
                default -> names.add(argument);
            }
        }
        return new WideOptions(half, choose(half, names), small, rounds, rival);
    }

    private static List<Member> choose(Half half, List<String> names) {
        List<Member> members = half.members();
        List<String> known = members.stream().map(Options::spell).toList();
        List<Member> chosen = new ArrayList<>();
        for (String name : names) {
            int index = known.indexOf(name.toLowerCase(Locale.ROOT));
            if (index < 0) {
                throw new IllegalArgumentException(name + " is not in the " + Options.spell(half) + " half, which has "
                        + String.join(", ", known));
            }
            chosen.add(members.get(index));
        }
        return chosen.isEmpty() ? members : chosen.stream().distinct().toList();
    }
}
