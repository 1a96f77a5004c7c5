package dev.weft.processor.model;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An array, a view or a number among a launch's arguments, whose class shows which instance of a generic kernel to run.
 *
 * @param parameter the number of the one that holds it
 * @param accessors the calls that lead from there to it, as Java
 */
public record Witness(int parameter, String accessors, ClassRef type) {
    /** Among the accessors, takes an element of a Java array, which may have none. */
    public static final String FIRST = "[0]";

    /** The instances of one kernel have theirs in the same places. */
    public static List<Witness> all(List<Signature.Parameter> parameters) {
        return IntStream.range(0, parameters.size())
                .boxed()
                .flatMap(number -> in(parameters.get(number), number, ""))
                .toList();
    }

    private static Stream<Witness> in(Signature.Parameter value, int number, String accessors) {
        return switch (value) {
            case Signature.Array array ->
                Stream.of(new Witness(number, accessors, array.type().name()));
            case Signature.Aggregate record
            when record.isNum() -> Stream.of(new Witness(number, accessors, record.type()));
            case Signature.Aggregate record ->
                record.components().stream().flatMap(each -> in(each, number, accessors + "." + each.name() + "()"));
            case Signature.Elements all -> in(all.element(), number, accessors + FIRST);
            default -> Stream.empty();
        };
    }
}
