/** The OpenCL C emitter. {@code docs/formats.md} has its contract with the back end. */
package dev.weft.processor.opencl;
