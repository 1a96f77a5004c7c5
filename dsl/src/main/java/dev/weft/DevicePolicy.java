package dev.weft;

/** A precaution against a driver's or the compiler's faults, chosen through {@link DeviceOptions}. Each is off by default. */
public enum DevicePolicy {
    /**
     * Works round Intel's long-term-support drivers. On any device it turns on {@link
     * DeviceInfo#miscompilesStridedReads()} and turns off {@link DeviceInfo#hasNativeBFloat16()}. The variable is {@code
     * ONEAPI_LTS}.
     */
    LTS,

    /**
     * Makes every launch, copy and fill wait until it has ended, except within {@link Device#suspendingSync}. The
     * variable is {@code ONEAPI_SYNC_EACH_SUBMISSION}.
     */
    SYNC_EACH_SUBMISSION,

    /** Turns off {@link DeviceInfo#guaranteesProgress()}. The variable is {@code WEFT_DISTRUST_PROGRESS}. */
    DISTRUST_PROGRESS,

    /**
     * Runs every kernel as written, never the faster twin that the compiler makes of some, and on {@code cpu} not in
     * vector lanes either, unless {@link #EAGER_SHORTCUTS} is on too. The variable is {@code WEFT_NO_SHORTCUTS}.
     */
    NO_SHORTCUTS,

    /**
     * Rounds {@code float} division and square root in software, as for a driver that does not offer to round them
     * correctly. The variable is {@code WEFT_DISTRUST_ROUNDING}.
     */
    DISTRUST_ROUNDING,

    /**
     * Gives a thread several items even in a range too small for that to be faster, so that small tests cover what large launches
     * run. On {@code cpu}, runs items in vector lanes from the first launch, if the JVM has the module for that.
     * The variable is {@code WEFT_EAGER_SHORTCUTS}.
     */
    EAGER_SHORTCUTS
}
