package dev.weft.internal.profile;

import dev.weft.DeviceOptions;
import java.util.Locale;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/** Sends timings to Flight Recorder, and to the table or the timeline that {@code WEFT_PROFILE} asks for. */
public final class Profiler {
    private static final String VARIABLE = "WEFT_PROFILE";

    /** Bounds the memory of a long run, and keeps the file to what a browser opens. */
    private static final int MOST_SPANS = 1_000_000;

    private static final @Nullable ProfileTable TABLE =
            DeviceOptions.fromEnvironment().isOn(VARIABLE) ? new ProfileTable() : null;
    private static final @Nullable Trace TRACE = traceIfWanted();
    private static final boolean HAS_JFR =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    /**
     * Where and when a command ran. The device and the queue count only by their identity.
     *
     * @param submitted by the host's clock
     * @param start by the device's
     */
    public record Place(Object device, Object queue, long submitted, long start) {}

    private Profiler() {}

    private static @Nullable Trace traceIfWanted() {
        String value = DeviceOptions.fromEnvironment().get(VARIABLE).orElse("");
        return value.toLowerCase(Locale.ROOT).endsWith(".json") ? new Trace(value, MOST_SPANS) : null;
    }

    /** Asked at every launch, so that a recording may start at any time. Until one does, this reads one flag. */
    public static boolean isOn() {
        return reportsAtExit() || isRecording();
    }

    private static boolean isRecording() {
        return HAS_JFR && FlightRecorder.isInitialized() && FlightEvents.areWanted();
    }

    /** For what this thread has just waited for. */
    public static void record(Activity activity, long nanos) {
        if (TRACE != null) {
            TRACE.addOnHost(activity, nanos);
        }
        count(activity, nanos);
    }

    public static void record(Activity activity, Place place, long nanos) {
        if (TRACE != null) {
            TRACE.add(activity, place, nanos);
        }
        count(activity, nanos);
    }

    private static void count(Activity activity, long nanos) {
        if (TABLE != null) {
            TABLE.add(activity, nanos);
        }
        if (isRecording()) {
            FlightEvents.commit(activity, nanos);
        }
    }

    public static boolean reportsAtExit() {
        return TABLE != null || TRACE != null;
    }

    public static void report() {
        System.err.print(TRACE != null ? TRACE.save() + System.lineSeparator() : TABLE);
    }
}
