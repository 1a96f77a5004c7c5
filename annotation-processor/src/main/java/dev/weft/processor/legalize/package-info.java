/** Expands, in IR, what a target lacks. What these passes leave is plain enough to print as it stands. */
package dev.weft.processor.legalize;
