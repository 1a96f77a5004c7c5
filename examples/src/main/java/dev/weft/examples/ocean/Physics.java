package dev.weft.examples.ocean;

import dev.weft.Real;
import dev.weft.Specialize;

/** What the caller compiles into an {@link Ocean}'s kernel. A {@link Specialize} method returns one. */
public record Physics<R extends Real<R>>(Advection<R> advection, Forcing<R> forcing, R viscosity) {}
