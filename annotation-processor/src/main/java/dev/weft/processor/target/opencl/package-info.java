/** The OpenCL C target. {@code docs/formats.md} has its contract with the back end. */
package dev.weft.processor.target.opencl;
