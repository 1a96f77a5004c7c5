package dev.weft.examples.ocean;

import dev.weft.Real;

/** A force on each unit of mass, such as a wind or a tide. */
public interface Forcing<R extends Real<R>> {
    /** One component of it. {@code speed} is that component of the velocity there, for a drag. */
    R at(Axis component, Vec3<R> place, R time, R speed);
}
