package dev.weft.internal.launch;

import dev.weft.Device;
import dev.weft.TileRoute;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.internal.threads.Background;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Chooses the route of each tile kernel on one device. The arguments play no part, so a plan can tell the host its shapes. */
final class TileRouter {
    private final DeviceFacts facts;
    private final boolean callsMethod;
    private final Map<LoadedKernel, Choice> choices = new ConcurrentHashMap<>();
    private @Nullable String dpasComplaint;

    record Choice(LoadedKernel code, TileRoute route, String reason) {}

    TileRouter(DeviceFacts facts, boolean callsMethod) {
        this.facts = facts;
        this.callsMethod = callsMethod;
    }

    Choice choose(LoadedKernel kernel, Device device) {
        Choice choice = choices.get(kernel);
        if (choice == null) {
            choice = decide(kernel, device);
            choices.put(kernel, choice);
        }
        return choice;
    }

    private Choice decide(LoadedKernel kernel, Device device) {
        if (callsMethod) {
            return new Choice(kernel, TileRoute.LOOPS, "the device runs the kernel's own method");
        }
        StringJoiner passedOver = new StringJoiner("; ");
        passedOver.setEmptyValue("it is the best that the device has");
        for (TileRoute route : facts.tileRoutes()) {
            LoadedKernel code = codeFor(kernel, route);
            String objection = route == TileRoute.LOOPS ? "" : objection(kernel, route, code, device);
            if (objection.isEmpty()) {
                return new Choice(Objects.requireNonNull(code), route, passedOver.toString());
            }
            passedOver.add("not " + route + ", because " + objection);
        }
        throw new IllegalStateException(facts + " lacks plain loops");
    }

    /** Intel's matrix units work in sub-groups of the least size that the device has. */
    private @Nullable LoadedKernel codeFor(LoadedKernel kernel, TileRoute route) {
        return kernel.tiles().routes().stream()
                .filter(code -> code.tiles().route() == route)
                .filter(code -> route != TileRoute.DPAS
                        || facts.subGroupSizes().indexOf(code.facts().subGroupSize()) == 0)
                .findFirst()
                .orElse(null);
    }

    /** Empty if there is none. */
    private String objection(LoadedKernel kernel, TileRoute route, @Nullable LoadedKernel code, Device device) {
        if (code == null) {
            return "the kernel " + kernel.tiles().lacking().getOrDefault(route, "has no code for this device");
        } else if (route.compareTo(facts.firstTileRoute()) < 0) {
            return "the options start at " + facts.firstTileRoute() + " (WEFT_TILE_ROUTE)";
        }
        long bytes = new Draft(code, null).fixedLocalBytes();
        if (bytes > facts.localMemoryBytes()) {
            return "it needs " + bytes + " bytes of local memory, and the device has " + facts.localMemoryBytes();
        }
        return route == TileRoute.DPAS && !kernel.isFrom(RouteTrial.class.getPackage()) ? tryDpas(device) : "";
    }

    private synchronized String tryDpas(Device device) {
        if (dpasComplaint == null) {
            // This thread may be recording a graph.
            dpasComplaint = Background.onAnotherThread(() -> RouteTrial.complaint(device));
        }
        return dpasComplaint;
    }
}
