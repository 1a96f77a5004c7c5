package dev.weft.internal.device;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;

final class Warnings {
    private Warnings() {}

    /** What Weft logs meanwhile, which is kept off the console. */
    static List<String> during(Runnable action) {
        List<String> warnings = new ArrayList<>();
        Logger logger = Logger.getLogger("dev.weft");
        logger.setFilter(entry -> !warnings.add(entry.getMessage()));
        try {
            action.run();
        } finally {
            logger.setFilter(null);
        }
        return warnings;
    }
}
