package dev.weft.internal.driver;

import java.lang.System.Logger.Level;
import java.time.Duration;

/** What the run time and a back end agree on under {@link dev.weft.DevicePolicy#LTS}. */
public final class Lts {
    /** The longest that a close or a free waits for work to end. */
    public static final Duration PATIENCE = Duration.ofSeconds(10);

    private Lts() {}

    public static void warnOfLeak(Object closed) {
        System.getLogger("dev.weft")
                .log(
                        Level.WARNING,
                        "Leaking " + closed + ", whose work has not ended " + PATIENCE.toSeconds()
                                + " seconds after it was closed. It will be freed if the work ends.");
    }
}
