/** Orders commands, and learns when they have ended. */
package dev.weft.internal.queue;
