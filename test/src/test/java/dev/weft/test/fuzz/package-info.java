/**
 * Random kernels, each compared bit for bit between the JVM and every device. {@link dev.weft.test.fuzz.RandomKernel}
 * makes one from a seed, {@link dev.weft.test.fuzz.Judge} tries it, and {@link dev.weft.test.fuzz.Fuzz} is the command.
 */
package dev.weft.test.fuzz;
