package dev.weft.backend.common.build;

import dev.weft.DeviceException;
import dev.weft.internal.cache.DiskCache;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Drivers' binaries, kept on disk so that a kernel is built once. */
public final class BinaryCache {
    public static final BinaryCache SHARED = new BinaryCache(DiskCache.of(System.getenv()));
    public static final BinaryCache NONE = new BinaryCache(Optional.empty());

    private final Optional<DiskCache> disk;

    public BinaryCache(Optional<DiskCache> disk) {
        this.disk = disk;
    }

    /** Returns what a compiler makes of the code, which it is asked for only if the cache lacks it. */
    public byte[] translate(byte[] code, String options, String identity, Supplier<byte[]> compiler) {
        String key = DiskCache.key(code, options, identity);
        return disk.flatMap(files -> files.load(key)).orElseGet(() -> {
            byte[] made = compiler.get();
            disk.ifPresent(files -> files.store(key, made));
            return made;
        });
    }

    /**
     * Returns a handle of the driver's, or throws {@link DeviceException}.
     *
     * @param identity of the device and its driver. It is asked again after the build, in case the compiler is loaded only then
     */
    public long build(
            byte[] code,
            String options,
            Supplier<String> identity,
            LongSupplier fromCode,
            ToLongFunction<byte[]> fromBinary,
            LongFunction<Optional<byte[]>> binaryOf) {
        Optional<byte[]> cached = disk.flatMap(files -> files.load(DiskCache.key(code, options, identity.get())));
        if (cached.isPresent()) {
            try {
                return fromBinary.applyAsLong(cached.get());
            } catch (DeviceException rejected) {
                // The code is still there, and its binary will replace this one.
            }
        }
        long built = fromCode.getAsLong();
        disk.ifPresent(files -> binaryOf.apply(built)
                .ifPresent(binary -> files.store(DiskCache.key(code, options, identity.get()), binary)));
        return built;
    }
}
