/** Allocates, pools and frees buffers, and copies between them and the host. */
package dev.weft.internal.memory;
