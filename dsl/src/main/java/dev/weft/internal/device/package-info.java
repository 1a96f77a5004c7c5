/** Finds and opens devices. Has the handles that users hold. */
package dev.weft.internal.device;
