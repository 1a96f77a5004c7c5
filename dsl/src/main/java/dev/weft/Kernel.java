package dev.weft;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a {@code static void} method as a kernel. Its first parameter is a {@link WorkItem}, a {@link GroupItem} or a
 * {@link TileItem}. For a class {@code Foo}, javac writes the launchers into {@code FooKernels}.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Kernel {
    /** Fixes the group's shape, in one to three dimensions. By default it is chosen at launch. */
    int[] groupSize() default {};

    /** {@link SubGroup#NEGOTIATED}, {@link SubGroup#DRIVER_CHOICE}, or a power of two that the device must offer. */
    int subGroupSize() default SubGroup.NEGOTIATED;

    /** Whether bad indices, integer division by zero and failed assertions become a {@link KernelException}. */
    boolean checked() default true;

    /** Allows fused, reordered and approximate floating-point arithmetic. */
    boolean fastMath() default false;
}
