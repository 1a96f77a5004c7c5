/** Facts on Intel's drivers, whichever API reaches them. */
package dev.weft.backend.common.intel;
