package dev.weft.internal.array;

import dev.weft.Device;
import dev.weft.internal.memory.DeviceMemory;
import dev.weft.internal.threads.Background;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Type;
import java.nio.LongBuffer;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.WeakHashMap;
import java.util.function.Supplier;

/** The arrays that the run time itself passes to a device's kernels. They are made when first needed, and never change. */
public final class DeviceConstants {
    private static final int REMEMBERED_LONGS = 256;

    private final Device device;
    private final Map<Object, Region> regions = Collections.synchronizedMap(new WeakHashMap<>());

    /** Keeps the latest keys of {@link #longs} in {@link #regions}, the least recently used first. */
    private final SequencedMap<LongBuffer, LongBuffer> recent = new LinkedHashMap<>(16, 0.75f, true);

    /** The device that users hold, since an array keeps that from being dropped. */
    public interface Owner extends DeviceMemory.Owner {
        DeviceConstants constants();
    }

    public DeviceConstants(Device device) {
        this.device = device;
    }

    /** An array with no elements. */
    public Region empty(Class<?> carrier) {
        return obtain(
                carrier,
                () -> Region.allocate(
                        device,
                        carrier,
                        RecordLayout.storageOf("", ExactType.of(carrier), List.of(), List.of())
                                .bytes(),
                        0));
    }

    /** The elements of a Java array with these extents, row after row. The copy lasts while the array does. Each of the types is that of a component of the one before, and the last is the array's. */
    public Region table(String name, Object array, List<Type> types, List<Integer> extents) {
        return obtain(array, () -> {
            ExactType exact = ExactType.of(types.getFirst());
            for (Type component : types.subList(1, types.size())) {
                exact = exact.resolve(component);
            }
            Stored whole = RecordLayout.storageOf(name, exact, extents, List.of(exact));
            long length = extents.stream().mapToLong(Integer::longValue).reduce(1, Math::multiplyExact);
            Stored element = whole;
            while (element instanceof ArrayLayout rows) {
                element = rows.element();
            }
            int bytes = Math.max(1, element.bytes());
            MemorySegment contents = MemorySegment.ofArray(new byte[Math.toIntExact(bytes * length)]);
            whole.write(contents, 0, array);
            Region region = Region.allocate(device, byte.class, bytes, length);
            region.write(contents);
            return region;
        });
    }

    /** An array of these values, which the caller gives up. */
    public Region longs(long[] values) {
        LongBuffer key;
        synchronized (recent) {
            key = recent.computeIfAbsent(LongBuffer.wrap(values), given -> given);
            if (recent.size() > REMEMBERED_LONGS) {
                recent.pollFirstEntry();
            }
        }
        return obtain(key, () -> {
            Region region = Region.allocate(device, long.class, Long.BYTES, values.length);
            region.write(MemorySegment.ofArray(values));
            return region;
        });
    }

    /** A thread that is recording a graph would give the array to the graph, so another makes it. */
    private Region obtain(Object key, Supplier<Region> maker) {
        Region region = regions.get(key);
        if (region == null) {
            region = ((Owner) device).memory().recording() == null ? maker.get() : Background.onAnotherThread(maker);
            region = Objects.requireNonNullElse(regions.putIfAbsent(key, region), region);
        }
        return region;
    }
}
