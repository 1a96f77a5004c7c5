/** Measures group shapes. */
package dev.weft.internal.tune;
