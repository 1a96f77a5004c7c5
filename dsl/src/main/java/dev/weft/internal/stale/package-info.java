/** Finds out whether what was compiled into a kernel has changed since. */
package dev.weft.internal.stale;
