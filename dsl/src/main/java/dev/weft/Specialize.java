package dev.weft;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method whose result is compiled into <em>templates</em>: the kernels that take its return type. The
 * method's parameters become arguments of the launch. For a class {@code Foo}, javac writes into {@code FooKernels} a method
 * of the same name and parameters, which returns the {@link Specialized} value that the templates' launchers take.
 *
 * <p>A kernel is a template if a parameter is an interface that is not sealed, or a record that holds one. On a kernel's
 * parameter, this annotation has the same effect for any other class, such as a record of constants.
 *
 * @see Templates
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.METHOD, ElementType.PARAMETER})
public @interface Specialize {}
