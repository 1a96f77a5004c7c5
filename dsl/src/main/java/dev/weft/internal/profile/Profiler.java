package dev.weft.internal.profile;

import dev.weft.DeviceOptions;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/** Sends timings to Flight Recorder, and to the table that {@code WEFT_PROFILE} asks for. */
public final class Profiler {
    private static final @Nullable ProfileTable TABLE =
            DeviceOptions.fromEnvironment().isOn("WEFT_PROFILE") ? new ProfileTable() : null;
    private static final boolean HAS_JFR =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private Profiler() {}

    /** Asked at every launch, so that a recording may start at any time. Until one does, this reads one flag. */
    public static boolean isOn() {
        return TABLE != null || isRecording();
    }

    private static boolean isRecording() {
        return HAS_JFR && FlightRecorder.isInitialized() && FlightEvents.areWanted();
    }

    public static void record(Activity activity, long nanos) {
        if (TABLE != null) {
            TABLE.add(activity, nanos);
        }
        if (isRecording()) {
            FlightEvents.commit(activity, nanos);
        }
    }

    public static boolean hasTable() {
        return TABLE != null;
    }

    public static void printTable() {
        System.err.print(TABLE);
    }
}
