/** The run time's threads, whose number is bounded. */
package dev.weft.internal.threads;
