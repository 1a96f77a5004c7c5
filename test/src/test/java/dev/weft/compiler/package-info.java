/** Runs javac with the processor, and tests what a user would see. These need {@code dsl}, which needs the processor. */
package dev.weft.compiler;
