package dev.weft;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Tells javac of templates that are neither in the package of the type that they take, nor in that of the {@link Specialize}
 * method. It goes on that type or on that method.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Templates {
    /** The classes that declare the templates. */
    Class<?>[] value();
}
