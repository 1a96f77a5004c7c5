/** What stands behind an array or a view. */
package dev.weft.internal.array;
