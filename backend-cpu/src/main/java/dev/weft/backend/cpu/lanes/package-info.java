/**
 * Runs items in the lanes of the vector units. A <i>strip</i> of items goes through a kernel in lockstep, and a <i>gang</i>
 * is as many of them as one vector holds.
 *
 * <p>{@code LockstepReader} reads the stored kernel, {@code Vectorizer} works out what gangs share, {@code Scheduler} cuts
 * that into short loops over the gangs, and {@code ProgramWriter} makes a class of them. {@code Tiering} decides when all that is
 * worth doing, and {@code Race} whether to use the result.
 */
package dev.weft.backend.cpu.lanes;
