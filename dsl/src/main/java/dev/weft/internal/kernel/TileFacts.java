package dev.weft.internal.kernel;

import dev.weft.TileRoute;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a tile kernel, or its code for one route, says of itself. It is complete before it is shared with other threads. */
public final class TileFacts {
    private final List<LoadedKernel> routes = new ArrayList<>();
    private final Map<TileRoute, String> lacking = new HashMap<>();
    private final List<TensorMap> tensorMaps = new ArrayList<>();
    private @Nullable TileRoute route;

    /** As {@link dev.weft.spi.KernelDescription#tensorMap} takes it. */
    public record TensorMap(int array, int offset, int elementBytes, Axis rows, Axis columns) {
        public record Axis(int extent, int stride, int side, int denseWidth) {}
    }

    /** Empty for any other kernel, and for a route's own code. */
    public List<LoadedKernel> routes() {
        return routes;
    }

    /** The one that this code is for. */
    public @Nullable TileRoute route() {
        return route;
    }

    void setRoute(TileRoute value) {
        route = value;
    }

    /** Why the kernel has no code for some routes. */
    public Map<TileRoute, String> lacking() {
        return lacking;
    }

    public List<TensorMap> tensorMaps() {
        return tensorMaps;
    }

    /** Whether it takes a {@code TileItem}. */
    public boolean isTiled() {
        return route != null || !routes.isEmpty();
    }
}
