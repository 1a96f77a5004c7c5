package dev.weft.internal.tune;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weft.DeviceInfo;
import dev.weft.Range;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.KernelFacts.GroupShape;
import dev.weft.internal.cache.DiskCache;
import dev.weft.internal.launch.RangeSpec;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tuner's answers, kept in the process and among the cached binaries. {@code docs/formats.md} has the format. */
public final class TuningStore {
    public static final TuningStore SHARED = new TuningStore(DiskCache.of(System.getenv()));

    private static final String VERSION = "weft-tuning 1";
    private static final Pattern ENTRY =
            Pattern.compile(VERSION + "\n(?:free|([1-9]\\d{0,3}) ([1-9]\\d{0,3}) ([1-9]\\d{0,3}))\n");

    private final Optional<DiskCache> disk;
    private final Map<String, String> known = new ConcurrentHashMap<>();

    TuningStore(Optional<DiskCache> disk) {
        this.disk = disk;
    }

    /** The range in its remembered groups, which are measured and remembered first if need be. */
    Range recall(DeviceInfo device, CompiledKernel kernel, RangeSpec range, Supplier<RangeSpec> measure) {
        String key = key(device, kernel, range);
        String text = Optional.ofNullable(known.get(key))
                .or(() -> disk.flatMap(cache -> cache.load(key)).map(bytes -> new String(bytes, US_ASCII)))
                .orElse("");
        Matcher entry = ENTRY.matcher(text);
        if (!entry.matches()) {
            RangeSpec fastest = measure.get();
            store(key, fastest.group());
            return fastest;
        }
        known.put(key, text);
        return entry.group(1) == null
                ? range
                : range.groupSize(
                        Integer.parseInt(entry.group(1)),
                        Integer.parseInt(entry.group(2)),
                        Integer.parseInt(entry.group(3)));
    }

    private void store(String key, @Nullable GroupShape shape) {
        String text = VERSION + "\n" + (shape == null ? "free" : shape.x() + " " + shape.y() + " " + shape.z()) + "\n";
        known.put(key, text);
        disk.ifPresent(cache -> cache.store(key, text.getBytes(US_ASCII)));
    }

    private static String key(DeviceInfo device, CompiledKernel kernel, RangeSpec range) {
        byte[] code = Stream.of("opencl-c", "spir-v", "ptx")
                .filter(kernel.targets()::contains)
                .findFirst()
                .map(kernel::code)
                .orElse(new byte[0]);
        return DiskCache.key(
                code,
                VERSION,
                kernel.facts().name(),
                device.name(),
                device.driver(),
                device.computeUnits() + " " + device.fp64(),
                range.rank() + " " + bits(range.x()) + " " + bits(range.y()) + " " + bits(range.z()));
    }

    private static int bits(long size) {
        return Long.SIZE - Long.numberOfLeadingZeros(size - 1);
    }
}
