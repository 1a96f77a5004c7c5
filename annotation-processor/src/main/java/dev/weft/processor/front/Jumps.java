package dev.weft.processor.front;

import dev.weft.processor.model.Step;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** What {@code break}, {@code continue}, {@code yield} and {@code return} would leave at the current place. */
final class Jumps {
    private final Deque<Landing> open = new ArrayDeque<>();
    private final Set<Integer> taken = new HashSet<>();

    enum Kind {
        BREAK,
        CONTINUE,
        YIELD,
        RETURN
    }

    /** {@code name} is the user's label, or empty. {@code type} is what a value is converted to. */
    record Landing(
            Kind kind, String name, int label, @Nullable TypeMirror type) {
        static Landing of(Kind kind, String name, int label) {
            return new Landing(kind, name, label, null);
        }
    }

    <T> T inside(List<Landing> landings, Supplier<T> reader) {
        landings.forEach(open::push);
        try {
            return reader.get();
        } finally {
            landings.forEach(_ -> open.pop());
        }
    }

    Landing take(Kind kind, @Nullable CharSequence name) {
        Landing landing = open.stream()
                .filter(each -> each.kind == kind && each.name.contentEquals(name == null ? "" : name))
                .findFirst()
                .orElseThrow(Javac.ErroneousException::new);
        taken.add(landing.label);
        return landing;
    }

    /** The step, labelled if anything jumps to its end. */
    Step labelled(int label, Step step) {
        return taken.contains(label) ? new Step.Labelled(label, step) : step;
    }
}
