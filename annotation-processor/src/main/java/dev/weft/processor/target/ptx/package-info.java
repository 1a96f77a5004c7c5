/**
 * The PTX target, for NVIDIA's driver. {@code docs/formats.md} has its contract with the back end.
 *
 * <p>The driver's assembler allocates registers, schedules, and removes what is repeated or invariant. It does not
 * inline, take arrays apart or reason about indices, so this target sees to those.
 */
package dev.weft.processor.target.ptx;
