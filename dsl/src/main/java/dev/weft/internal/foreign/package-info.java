/** What is known of code from elsewhere, and what may be passed to it. */
package dev.weft.internal.foreign;
