/** Reads SPIR-V, and fits it to a driver. */
package dev.weft.backend.common.spirv;
