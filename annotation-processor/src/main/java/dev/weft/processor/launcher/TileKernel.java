package dev.weft.processor.launcher;

import java.util.List;
import java.util.Map;

/**
 * A tile kernel that is ready to be printed.
 *
 * @param outline has its facts, and no code
 * @param lacking why it has no code for the other routes, by their names
 */
public record TileKernel(LoweredKernel outline, List<Routed> routes, Map<String, String> lacking) {
    public record Routed(String route, String stem, LoweredKernel kernel) {}
}
