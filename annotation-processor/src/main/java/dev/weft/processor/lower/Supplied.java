package dev.weft.processor.lower;

import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Primitive;

/** An argument that the run time provides. */
public sealed interface Supplied {
    /**
     * An empty array, in place of one that a launch lacks.
     *
     * @param array its place among the kernel's arrays and views
     * @param isNullable whether the kernel tests it for null. The run time then adds an argument that says whether
     *     there is an array
     */
    record Placeholder(int array, Primitive carrier, boolean isNullable) implements Supplied {}

    /**
     * What the JVM holds at a path, as in {@link Dependencies.Table}.
     *
     * @param isWatched whether Java code could change it once its class is initialised
     */
    record HostValue(ClassRef owner, String path, boolean isWatched) implements Supplied {}
}
