package dev.weft;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Fixes the length of a record's array, so that it can lie inside the element of a {@link StructArray}: {@code record
 * Jet(double value, @Length(4) double[] partials)}. Reading an element gives a copy of the array, and storing one of
 * another length fails.
 *
 * <p>It also fixes the length of an array of Weft's arrays among a kernel's arguments, which may otherwise have up to 16.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.PARAMETER})
public @interface Length {
    /** A positive length for each dimension. */
    int[] value();
}
