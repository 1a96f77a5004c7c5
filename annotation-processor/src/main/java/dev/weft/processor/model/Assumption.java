package dev.weft.processor.model;

import java.util.List;

/** A fact about another class that was compiled into some code, and that can change without that code's being rebuilt. */
public sealed interface Assumption {
    /** A constant that javac inlines. The value has its type before it, as in {@code int 4}. */
    record ConstantValue(ClassRef owner, String name, String value) implements Assumption {}

    /** That a class takes a member from another, so none between them declares it. A method goes by its key. */
    record Inherits(ClassRef type, String member, ClassRef from) implements Assumption {}

    /** The classes below a sealed interface, whose order gives them their tags. */
    record Permits(ClassRef type, List<ClassRef> cases) implements Assumption {}

    /**
     * The components of a record that is no device code, their erased types, and the keys of the members that javac
     * wrote for it.
     */
    record PlainRecord(ClassRef type, List<String> components, String types, List<String> implicit)
            implements Assumption {}
}
