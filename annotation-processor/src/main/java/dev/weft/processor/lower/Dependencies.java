package dev.weft.processor.lower;

import dev.weft.processor.model.Assumption;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;

/**
 * What was compiled into a kernel, and so must be unchanged when it runs.
 *
 * @param members the members used of each of the user's classes, by the names that the stored format gives them
 * @param stored those of them that are device code from other source files
 * @param enums those from other source files
 * @param supplied what was not compiled in, but must be passed to it
 */
public record Dependencies(
        Map<ClassRef, SortedSet<String>> members,
        Map<ClassRef, SortedSet<String>> stored,
        Set<TypeRef.OfEnum> enums,
        Set<Assumption> assumptions,
        List<Table> tables,
        List<Supplied> supplied) {

    /** Stands, among the names of members, for all the code of a top-level class. */
    static final String EVERYTHING = "*";

    /**
     * A part of a constant that Java code could change, or that was computed from one.
     *
     * @param path the static field and the fields from it to the part, with dots between. What a lambda captured is {@code *}
     * @param isApproximate whether it may have been computed by a function that the JVM rounds differently
     * @param numbers raw bits and ordinals. An array is its length and then its elements, and a record its components
     */
    public record Table(ClassRef owner, String path, boolean isApproximate, List<Long> numbers) {}

    Dependencies() {
        this(
                new LinkedHashMap<>(),
                new LinkedHashMap<>(),
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                new ArrayList<>(),
                new ArrayList<>());
    }
}
