/** Loads kernels, in every format. */
package dev.weft.internal.kernel;
