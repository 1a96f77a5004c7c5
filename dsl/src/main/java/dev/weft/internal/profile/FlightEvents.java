package dev.weft.internal.profile;

import dev.weft.backend.CompiledKernel;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** Loaded only once Flight Recorder has been started. An event is committed by whichever thread learns of the end. */
final class FlightEvents {
    private static final EventType BUILD = EventType.getEventType(BuildEvent.class);
    private static final EventType LAUNCH = EventType.getEventType(LaunchEvent.class);
    private static final EventType COPY = EventType.getEventType(CopyEvent.class);

    private FlightEvents() {}

    static boolean areWanted() {
        return LAUNCH.isEnabled() || COPY.isEnabled() || BUILD.isEnabled();
    }

    static void commit(Activity activity, long nanos) {
        Event event = switch (activity) {
            case Activity.Build build -> new BuildEvent(build, nanos);
            case Activity.Launch launch -> new LaunchEvent(launch, nanos);
            case Activity.NativeWork work -> new NativeWorkEvent(work, nanos);
            case Activity.Copy copy -> new CopyEvent(copy, nanos);
        };
        event.commit();
    }

    @Category("Weft")
    abstract static class KernelEvent extends Event {
        @Label("Device")
        String device;

        @Label("Kernel")
        String kernel;

        @Label("Shortcut")
        boolean shortcut;

        @Label("Tuned Shortcut")
        boolean tuned;

        KernelEvent(Activity activity, CompiledKernel code) {
            device = activity.device();
            kernel = code.facts().name();
            shortcut = code.isShortcut();
            tuned = code.isTuned();
        }
    }

    @Name("dev.weft.Build")
    @Label("Kernel Build")
    static final class BuildEvent extends KernelEvent {
        @Label("Build Time")
        @Timespan
        long buildTime;

        BuildEvent(Activity.Build build, long nanos) {
            super(build, build.kernel());
            buildTime = nanos;
        }
    }

    @Name("dev.weft.Launch")
    @Label("Kernel Launch")
    @StackTrace(false)
    static final class LaunchEvent extends KernelEvent {
        @Label("Items")
        long items;

        @Label("Group Size")
        int groupSize;

        @Label("Device Time")
        @Timespan
        long deviceTime;

        LaunchEvent(Activity.Launch launch, long nanos) {
            super(launch, launch.kernel());
            items = launch.items();
            groupSize = launch.groupSize();
            deviceTime = nanos;
        }
    }

    @Name("dev.weft.NativeWork")
    @Label("Native Work")
    @Category("Weft")
    @StackTrace(false)
    static final class NativeWorkEvent extends Event {
        @Label("Device")
        String device;

        @Label("Device Time")
        @Timespan
        long deviceTime;

        NativeWorkEvent(Activity.NativeWork work, long nanos) {
            device = work.device();
            deviceTime = nanos;
        }
    }

    @Name("dev.weft.Copy")
    @Label("Copy or Fill")
    @Category("Weft")
    @StackTrace(false)
    static final class CopyEvent extends Event {
        @Label("Device")
        String device;

        @Label("Route")
        String route;

        @Label("Bytes")
        @DataAmount
        long bytes;

        @Label("Device Time")
        @Timespan
        long deviceTime;

        CopyEvent(Activity.Copy copy, long nanos) {
            device = copy.device();
            route = copy.route().name();
            bytes = copy.bytes();
            deviceTime = nanos;
        }
    }
}
