/** Sets a kernel's arguments, as its stored ABI says. */
package dev.weft.backend.common.abi;
