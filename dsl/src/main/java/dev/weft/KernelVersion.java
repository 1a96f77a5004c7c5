package dev.weft;

import dev.weft.internal.launch.PlannedVersion;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;

/**
 * A kernel as written, or one of its faster twins: what the compiler and the driver made of it. Its text has all but the
 * code. The wording, and the names of optimisations, may change with any release.
 */
public sealed interface KernelVersion permits PlannedVersion {
    /** {@code as written}, {@code proved twin} or {@code tuned twin}. */
    String name();

    /** Each check that its items still make, with its line and the reason, in words. */
    List<String> checks();

    /** What it was compiled to: some of {@code opencl-c}, {@code spir-v}, {@code ptx}, {@code java} and {@code lanes}. */
    Set<String> targets();

    /** The optimisations that changed its code for a target, by the names that {@code -Aweft.disable} takes. */
    List<String> optimisations(String target);

    /**
     * Its code for a driver, as it is stored: text in UTF-8, or for {@code spir-v} a binary.
     *
     * @throws IllegalArgumentException for {@code java}, which is among the generated sources, or a target that it lacks
     */
    byte[] code(String target);

    /** The registers of each thread, if the device has built this version and its driver says. The device must be open. */
    OptionalInt registers();

    /** Likewise, the memory that each thread has for spilled registers and private arrays. */
    OptionalLong privateBytes();
}
