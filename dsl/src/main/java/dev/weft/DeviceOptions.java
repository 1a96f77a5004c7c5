package dev.weft;

import dev.weft.internal.driver.Environment;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The choices made when a device opens. Each is keyed by the name of its environment variable, so a back end can have
 * options of its own. Immutable: each {@code with} method returns a changed copy.
 */
public final class DeviceOptions {
    private static final DeviceOptions DEFAULTS = new DeviceOptions(Map.of());

    private final Map<String, String> values;

    private DeviceOptions(Map<String, String> values) {
        this.values = values;
    }

    /** No policy and no override, whatever the environment says. */
    public static DeviceOptions defaults() {
        return DEFAULTS;
    }

    /**
     * What the environment variables ask for, and so what a device opened without options gets: the policies' variables,
     * and all whose names start with {@code WEFT_}. A value that is not understood is logged once, and counts as unset.
     */
    public static DeviceOptions fromEnvironment() {
        return Environment.processOptions();
    }

    /**
     * Sets an option as its variable would. Surrounding spaces do not matter, and a blank value unsets it.
     *
     * @throws IllegalArgumentException if it is one of Weft's own, and does not take that value
     */
    public DeviceOptions with(String variable, String value) {
        Map<String, String> changed = new TreeMap<>(values);
        changed.compute(variable, (_, _) -> value.isBlank() ? null : Environment.canonical(variable, value.strip()));
        return new DeviceOptions(changed);
    }

    /** Turns a policy on or off. */
    public DeviceOptions with(DevicePolicy policy, boolean on) {
        return with(Environment.variableOf(policy), String.valueOf(on));
    }

    /**
     * Overrides the verdict of {@link DeviceInfo#fp64()}. A device that has no FP64 still has none. The variable is
     * {@code WEFT_FP64}.
     */
    public DeviceOptions withFp64(Fp64 verdict) {
        return with(Environment.FP64, verdict.name());
    }

    /** Names the file of Level Zero's loader, in place of the system's. The variable is {@code WEFT_LEVELZERO_LOADER}. */
    public DeviceOptions withLevelZeroLoader(Path library) {
        return with("WEFT_LEVELZERO_LOADER", library.toString());
    }

    /** Has OpenCL build kernels from SPIR-V instead of OpenCL C. The variable is {@code WEFT_OPENCL_SPIRV}. */
    public DeviceOptions withOpenClSpirv(boolean on) {
        return with("WEFT_OPENCL_SPIRV", on ? "true" : "");
    }

    /**
     * Lets tile kernels take this route or a later one. By default they may take any. The variable is {@code
     * WEFT_TILE_ROUTE}.
     */
    public DeviceOptions withTileRoute(TileRoute first) {
        return with(Environment.TILE_ROUTE, first.name());
    }

    /** See {@link #withTileRoute}. */
    public TileRoute tileRoute() {
        return TileRoute.valueOf(values.getOrDefault(Environment.TILE_ROUTE, "WGMMA"));
    }

    /** An option's value, if it is set. */
    public Optional<String> get(String variable) {
        return Optional.ofNullable(values.get(variable));
    }

    /** Whether an option is {@code 1}, {@code true}, {@code yes} or {@code on}, in any case. */
    public boolean isOn(String variable) {
        return Environment.isOn(values.getOrDefault(variable, ""));
    }

    /** The policies that are on. */
    public Set<DevicePolicy> policies() {
        Set<DevicePolicy> on = EnumSet.noneOf(DevicePolicy.class);
        for (DevicePolicy policy : DevicePolicy.values()) {
            if (isOn(Environment.variableOf(policy))) {
                on.add(policy);
            }
        }
        return Collections.unmodifiableSet(on);
    }

    /** See {@link #withFp64}. */
    public Optional<Fp64> fp64() {
        String verdict = values.get(Environment.FP64);
        return verdict == null ? Optional.empty() : Optional.of(Fp64.valueOf(verdict));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DeviceOptions that && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return "DeviceOptions" + values;
    }
}
