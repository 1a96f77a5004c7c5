/** Rewrites of the IR, one to a file. What they leave is plain enough for an emitter to print as it stands. */
package dev.weft.processor.pass;
