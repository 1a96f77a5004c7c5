/** Simplifications that help every target. */
package dev.weft.processor.opt;
