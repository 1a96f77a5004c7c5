/** Checks and plans a launch, and binds it to its arrays. */
package dev.weft.internal.launch;
