/**
 * The SPIR-V target. {@code docs/formats.md} has its contract with the back ends.
 *
 * <p>Intel's long-term drivers refuse some valid SPIR-V, and nobody has said which. So this writes only what the Khronos
 * translator writes for like code: {@code 0 - x} for a negation, for one.
 */
package dev.weft.processor.target.spirv;
