/** Weft's API: mark a method with {@link dev.weft.Kernel}, open a {@link dev.weft.Device}, and call the launcher. */
package dev.weft;
