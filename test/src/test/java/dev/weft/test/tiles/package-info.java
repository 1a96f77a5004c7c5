/** Tile kernels, on each route that a device has. */
package dev.weft.test.tiles;
