package dev.weft.internal.profile;

import dev.weft.backend.CompiledKernel;

/** Something that a device did, and that took time. */
public sealed interface Activity {
    String device();

    /** A build has its kernel's. */
    default String label() {
        return switch (this) {
            case Build build -> label(build.kernel);
            case Launch launch -> label(launch.kernel);
            case Copy copy -> copy.route.label;
            case NativeWork _ -> "native work";
        };
    }

    private static String label(CompiledKernel kernel) {
        return kernel.facts().name()
                + (kernel.isTuned() ? " (tuned shortcut)" : kernel.isShortcut() ? " (shortcut)" : "");
    }

    record Build(String device, CompiledKernel kernel) implements Activity {}

    record Launch(String device, CompiledKernel kernel, long items, int groupSize) implements Activity {}

    record Copy(String device, Route route, long bytes) implements Activity {}

    record NativeWork(String device) implements Activity {}

    enum Route {
        TO_DEVICE("copy to the device"),
        TO_HOST("copy to the host"),
        WITHIN_DEVICE("copy within the device"),
        FILL("fill");

        final String label;

        Route(String label) {
            this.label = label;
        }
    }
}
