/** Tile kernels: their rules, their passes, and their expansion into the code of a group's items. */
package dev.weft.processor.tile;
