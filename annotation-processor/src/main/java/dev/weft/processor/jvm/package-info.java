/** The Java emitter, for the {@code cpu} device. */
package dev.weft.processor.jvm;
