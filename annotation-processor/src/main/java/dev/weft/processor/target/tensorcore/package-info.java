/**
 * Tiles on NVIDIA's tensor cores. Some warps run ahead and fill rings in shared memory with the factors, and the others
 * do all the rest.
 */
package dev.weft.processor.target.tensorcore;
