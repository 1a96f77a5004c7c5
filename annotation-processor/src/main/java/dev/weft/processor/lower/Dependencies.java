package dev.weft.processor.lower;

import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.TypeRef;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;

/**
 * What a kernel took from other source files, and so must find unchanged when it loads.
 *
 * @param members the members used of each class, by the names that the stored format gives them
 */
public record Dependencies(Map<ClassRef, SortedSet<String>> members, Set<TypeRef.OfEnum> enums) {}
