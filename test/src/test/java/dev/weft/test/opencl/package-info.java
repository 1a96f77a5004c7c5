/** What the OpenCL back end makes of drivers that CI cannot run, and of an LWJGL that does not load. */
package dev.weft.test.opencl;
