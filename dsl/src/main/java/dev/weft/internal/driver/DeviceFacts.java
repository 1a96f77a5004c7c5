package dev.weft.internal.driver;

import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import dev.weft.Fp64;
import dev.weft.OpenClCSupport;
import dev.weft.TileRoute;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * What the run time must know of a device. See {@link DeviceInfo} for the components.
 *
 * @param maxGroupShape the most items that a group may have along x, y and z
 * @param firstTileRoute the earliest that the options allow
 * @param policies empty as a back end lists it
 */
public record DeviceFacts(
        String id,
        String name,
        String driver,
        Kind kind,
        Fp64 fp64,
        boolean hasExactFloats,
        boolean hasInt64Atomics,
        boolean guaranteesProgress,
        List<Integer> subGroupSizes,
        int computeUnits,
        int maxGroupSize,
        List<Integer> maxGroupShape,
        long localMemoryBytes,
        long globalMemoryBytes,
        long maxAllocationBytes,
        boolean hasNativeBFloat16,
        Languages languages,
        List<TileRoute> tileRoutes,
        TileRoute firstTileRoute,
        Set<DevicePolicy> policies)
        implements DeviceInfo {

    /** From the least to the most preferred by {@code Device.open()}. */
    public enum Kind {
        CPU,
        INTEGRATED_GPU,
        DISCRETE_GPU
    }

    /**
     * The code from elsewhere that a device takes.
     *
     * @param openClC asked only on demand, since the answer may take another program to find
     * @param subGroupsNeedSource whether the sub-group sizes on offer are only for the OpenCL C of Weft's own kernels
     */
    public record Languages(List<String> spirvVersions, Supplier<OpenClCSupport> openClC, boolean subGroupsNeedSource) {
        public static final Languages NONE = new Languages(
                List.of(),
                () -> OpenClCFacts.unavailable("It runs only Java. Open a cuda, levelzero or opencl device."),
                false);

        /** From 1.0 on. */
        public static List<String> spirvUpTo(int minorVersion) {
            return IntStream.rangeClosed(0, minorVersion)
                    .mapToObj(minor -> "1." + minor)
                    .toList();
        }
    }

    public DeviceFacts {
        subGroupSizes = List.copyOf(new TreeSet<>(subGroupSizes));
        maxGroupShape = List.copyOf(maxGroupShape);
    }

    /** The device as the user's options make it. */
    public DeviceFacts under(DeviceOptions options) {
        return with(
                fp64 == Fp64.NONE ? fp64 : options.fp64().orElse(fp64),
                subGroupSizes,
                languages,
                tileRoutes,
                options.tileRoute(),
                options.policies());
    }

    /** For Weft's own back ends, which run code from elsewhere too. */
    public DeviceFacts taking(Languages other) {
        return with(fp64, subGroupSizes, other, tileRoutes, firstTileRoute, policies);
    }

    /** Likewise, with the routes that come before plain loops. */
    public DeviceFacts multiplyingBy(List<TileRoute> routes) {
        List<TileRoute> all = new ArrayList<>(routes);
        all.add(TileRoute.LOOPS);
        return with(fp64, subGroupSizes, languages, List.copyOf(all), firstTileRoute, policies);
    }

    public DeviceFacts offering(List<Integer> sizes) {
        return with(fp64, sizes, languages, tileRoutes, firstTileRoute, policies);
    }

    private DeviceFacts with(
            Fp64 verdict,
            List<Integer> sizes,
            Languages taken,
            List<TileRoute> routes,
            TileRoute firstRoute,
            Set<DevicePolicy> chosen) {
        return new DeviceFacts(
                id,
                name,
                driver,
                kind,
                verdict,
                hasExactFloats,
                hasInt64Atomics,
                guaranteesProgress && !chosen.contains(DevicePolicy.DISTRUST_PROGRESS),
                sizes,
                computeUnits,
                maxGroupSize,
                maxGroupShape,
                localMemoryBytes,
                globalMemoryBytes,
                maxAllocationBytes,
                hasNativeBFloat16 && !chosen.contains(DevicePolicy.LTS),
                taken,
                routes,
                firstRoute,
                chosen);
    }

    @Override
    public boolean miscompilesStridedReads() {
        return policies.contains(DevicePolicy.LTS);
    }

    @Override
    public List<String> spirvVersions() {
        return languages.spirvVersions();
    }

    @Override
    public OpenClCSupport openClC() {
        return languages.openClC().get();
    }

    /** Whether it is the host itself, with no driver. */
    @SuppressWarnings("ReferenceEquality")
    public boolean runsOnlyJava() {
        return kind == Kind.CPU && languages == Languages.NONE;
    }

    @Override
    public boolean isGpu() {
        return kind != Kind.CPU;
    }

    @Override
    public String toString() {
        return id + " (" + name + ")";
    }
}
