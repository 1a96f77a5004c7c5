package dev.weft;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Asks the device's compiler to unroll a loop: {@code for (@Unroll int i = 0; i < 8; i++)}. A private array stays in
 * registers only if the loops that index it are unrolled. Results do not change.
 */
@Documented
@Retention(RetentionPolicy.SOURCE)
@Target(ElementType.LOCAL_VARIABLE)
public @interface Unroll {}
