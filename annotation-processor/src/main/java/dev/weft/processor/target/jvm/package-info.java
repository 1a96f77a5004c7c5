/** The Java target, for the {@code cpu} device. */
package dev.weft.processor.target.jvm;
