package dev.weft;

import dev.weft.internal.driver.OpenClCFacts;
import java.util.List;
import java.util.Set;

/** What {@link ForeignModule#compileOpenClC} can compile for a device. Where it is not available, the rest is empty. */
public sealed interface OpenClCSupport permits OpenClCFacts {
    /** Whether it can compile anything. */
    boolean isAvailable();

    /** Why it is not available, and what would make it so. Empty if it is. */
    String reason();

    /** What may follow {@code -cl-std=CL}, ascending, such as {@code 1.2} and {@code 3.0}. */
    List<String> versions();

    /** The optional features of OpenCL C 3.0, such as {@code __opencl_c_subgroups}. */
    Set<String> features();

    /** The extensions, such as {@code cl_khr_fp16}. */
    Set<String> extensions();

    /** {@code FULL_PROFILE} or {@code EMBEDDED_PROFILE}. */
    String profile();
}
