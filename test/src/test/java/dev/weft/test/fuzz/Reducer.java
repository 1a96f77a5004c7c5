package dev.weft.test.fuzz;

import dev.weft.test.fuzz.Code.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Shrinks a kernel while it goes on failing in the same way. It knows nothing of scopes or barriers: a step that breaks
 * them fails in another way, and is not taken.
 */
final class Reducer {
    private final Judge judge;
    private final long deadline;
    private Failure smallest;

    private Reducer(Judge judge, Failure failure, Duration limit) {
        this.judge = judge.narrowedTo(failure);
        this.smallest = failure;
        this.deadline = System.nanoTime() + limit.toNanos();
    }

    static Failure reduce(Judge judge, Failure failure, Duration limit) {
        Reducer reducer = new Reducer(judge, failure, limit);
        Failure before;
        do {
            before = reducer.smallest;
            shrink(before.kernel().members(), UnaryOperator.identity(), reducer::stillFails);
        } while (!reducer.smallest.equals(before));
        return reducer.smallest;
    }

    /** One pass, from last to first so that uses go before declarations. {@code whole} puts a part back in its place. */
    static Code shrink(Code code, UnaryOperator<Code> whole, Predicate<Code> acceptable) {
        if (!(code instanceof Node node)) {
            return code;
        }
        for (Code simpler : simplerThan(node)) {
            if (simpler.length() < node.length() && acceptable.test(whole.apply(simpler))) {
                return shrink(simpler, whole, acceptable);
            }
        }
        List<Code> parts = new ArrayList<>(node.parts());
        for (int i = parts.size() - 1; i >= 0; i--) {
            int place = i;
            parts.set(
                    place,
                    shrink(parts.get(place), part -> whole.apply(replaced(node, parts, place, part)), acceptable));
        }
        return new Node(node.type(), node.optional(), parts);
    }

    private boolean stillFails(Code members) {
        if (System.nanoTime() - deadline > 0) {
            return false;
        }
        Optional<Failure> again = judge.failuresOf(List.of(smallest.kernel().with(members))).stream()
                .filter(smallest::isLike)
                .findFirst();
        again.ifPresent(failure -> smallest = failure);
        return again.isPresent();
    }

    private static List<Code> simplerThan(Node node) {
        if (node.optional()) {
            List<Node> body = nearest(node, Node::optional).toList();
            return body.isEmpty() ? List.of(Code.of("")) : List.of(Code.of(""), Code.of("#", body));
        }
        Type type = node.type();
        if (type == null) {
            return List.of();
        }
        return Stream.<Code>concat(Stream.of(Code.of(type.zero())), nearest(node, inner -> type.equals(inner.type())))
                .toList();
    }

    private static Stream<Node> nearest(Node node, Predicate<Node> wanted) {
        return node.parts().stream()
                .filter(Node.class::isInstance)
                .map(Node.class::cast)
                .flatMap(part -> wanted.test(part) ? Stream.of(part) : nearest(part, wanted));
    }

    private static Node replaced(Node node, List<Code> parts, int place, Code part) {
        List<Code> changed = new ArrayList<>(parts);
        changed.set(place, part);
        return new Node(node.type(), node.optional(), changed);
    }
}
