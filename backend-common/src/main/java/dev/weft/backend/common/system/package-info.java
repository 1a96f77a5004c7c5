/** Calls into the process and the C library. */
package dev.weft.backend.common.system;
