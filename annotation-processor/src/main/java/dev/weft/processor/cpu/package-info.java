/** What a machine needs on which one thread runs a whole group, and a JIT compiles the loops. */
package dev.weft.processor.cpu;
