package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CU_TENSOR_MAP_DATA_TYPE_UINT16;
import static dev.weft.backend.cuda.Constants.CU_TENSOR_MAP_DATA_TYPE_UINT8;
import static dev.weft.backend.cuda.Constants.CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE;
import static dev.weft.backend.cuda.Constants.CU_TENSOR_MAP_INTERLEAVE_NONE;
import static dev.weft.backend.cuda.Constants.CU_TENSOR_MAP_L2_PROMOTION_L2_128B;
import static dev.weft.backend.cuda.Constants.CU_TENSOR_MAP_SWIZZLE_128B;
import static dev.weft.backend.cuda.Constants.CU_TENSOR_MAP_SWIZZLE_32B;
import static dev.weft.backend.cuda.Constants.CU_TENSOR_MAP_SWIZZLE_64B;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.backend.Dispatch;
import dev.weft.backend.common.DriverBuffer;
import dev.weft.internal.kernel.TileFacts.TensorMap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * The parameter through which a tile kernel's PTX finds its tensor maps: the maps, then an {@code int} for each that says
 * which axis it has as the dense one. Where the copy engine cannot take a view, that is none. Not thread-safe.
 */
final class TensorMaps {
    private static final int MAP_BYTES = 128;
    private static final int MAP_ALIGNMENT = 64;
    private static final int NONE = 0;
    private static final int DENSE_ROWS = 1;
    private static final int DENSE_COLUMNS = 2;

    /** The copy engine's unit of addresses and strides, in bytes. */
    private static final int UNIT = 16;

    private static final long LARGEST_EXTENT = 1L << 30;
    private static final long LARGEST_STRIDE = (1L << 40) - UNIT;

    private final Context context;
    private final List<TensorMap> maps;
    private final MemorySegment parameter;

    /** For each map, the address, extents and strides that it was last made for. */
    private final long[][] encoded;

    private final long[] wanted = new long[5];

    TensorMaps(Context context, List<TensorMap> maps) {
        this.context = context;
        this.maps = maps;
        long bytes = Math.ceilDiv(maps.size() * (MAP_BYTES + Integer.BYTES), MAP_ALIGNMENT) * (long) MAP_ALIGNMENT;
        parameter = Arena.ofAuto().allocate(bytes, MAP_ALIGNMENT);
        encoded = new long[maps.size()][wanted.length];
    }

    long address() {
        return parameter.address();
    }

    void update(Dispatch launch) {
        for (int number = 0; number < maps.size(); number++) {
            TensorMap map = maps.get(number);
            wanted[0] = ((DriverBuffer) launch.buffer(map.array())).handle()
                    + launch.word(map.offset()) * map.elementBytes();
            wanted[1] = value(map.rows().extent(), launch);
            wanted[2] = value(map.rows().stride(), launch);
            wanted[3] = value(map.columns().extent(), launch);
            wanted[4] = value(map.columns().stride(), launch);
            if (!Arrays.equals(wanted, encoded[number])) {
                Axis rows = new Axis(wanted[1], wanted[2], map.rows());
                Axis columns = new Axis(wanted[3], wanted[4], map.columns());
                int form = encode(number, wanted[0], columns, rows)
                        ? DENSE_ROWS
                        : encode(number, wanted[0], rows, columns) ? DENSE_COLUMNS : NONE;
                parameter.set(JAVA_INT, (long) maps.size() * MAP_BYTES + (long) number * Integer.BYTES, form);
                System.arraycopy(wanted, 0, encoded[number], 0, wanted.length);
            }
        }
    }

    private static long value(int source, Dispatch launch) {
        return source < 0 ? ~source : launch.word(source);
    }

    private record Axis(long extent, long stride, TensorMap.Axis tile) {
        boolean fits() {
            return extent > 0 && extent <= LARGEST_EXTENT && stride > 0 && stride <= LARGEST_STRIDE / Short.BYTES;
        }
    }

    /** False if the engine cannot take the view so. A third axis steps through the array, for views that start further on. */
    private boolean encode(int number, long address, Axis inner, Axis outer) {
        int bytes = maps.get(number).elementBytes();
        int width = inner.tile.denseWidth();
        if (width == 0
                || inner.stride != 1
                || !inner.fits()
                || !outer.fits()
                || (address | outer.stride * bytes) % UNIT != 0) {
            return false;
        }
        try (Arena arena = Arena.ofConfined()) {
            context.call(
                    Cu.cuTensorMapEncodeTiled,
                    address() + (long) number * MAP_BYTES,
                    bytes == Byte.BYTES ? CU_TENSOR_MAP_DATA_TYPE_UINT8 : CU_TENSOR_MAP_DATA_TYPE_UINT16,
                    3,
                    address,
                    arena.allocateFrom(JAVA_LONG, inner.extent, outer.extent, LARGEST_EXTENT)
                            .address(),
                    arena.allocateFrom(JAVA_LONG, outer.stride * bytes, UNIT).address(),
                    arena.allocateFrom(JAVA_INT, width, outer.tile.side(), 1).address(),
                    arena.allocateFrom(JAVA_INT, 1, 1, 1).address(),
                    CU_TENSOR_MAP_INTERLEAVE_NONE,
                    switch (width * bytes) {
                        case 32 -> CU_TENSOR_MAP_SWIZZLE_32B;
                        case 64 -> CU_TENSOR_MAP_SWIZZLE_64B;
                        default -> CU_TENSOR_MAP_SWIZZLE_128B;
                    },
                    CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                    CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
        }
        return true;
    }
}
