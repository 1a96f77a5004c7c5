package dev.weft.internal.launch;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceException;
import dev.weft.FloatTile;
import dev.weft.IntTile;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.TileItem;
import dev.weft.TileRoute;

/** Holds a device's matrix units to plain loops, on small integers. It takes no array, so it waits for no other work. */
final class RouteTrial {
    private static final int COLUMNS = 32;
    private static final int DEPTH = 64;

    private RouteTrial() {}

    /** Empty if they agree. */
    static String complaint(Device device) {
        try (CommandQueue queue = device.newQueue()) {
            RouteTrialKernels.multiply(queue, Range.ofGroups(1));
            queue.synchronize();
            return "";
        } catch (KernelException _) {
            return "its trial on this device disagreed with plain loops";
        } catch (DeviceException e) {
            return "its trial on this device failed: " + e.getMessage();
        }
    }

    /** Each number of rows takes another form of the instruction. */
    @Kernel
    static void multiply(TileItem it) {
        if (it.route() == TileRoute.DPAS) {
            FloatTile right = right(it).toFloat();
            check(it.full(128, COLUMNS, 1).mma(left(it, 128).toFloat().toHalf(), right.toHalf()));
            check(it.full(32, COLUMNS, 1).mma(left(it, 32).toFloat().toBFloat16(), right.toBFloat16()));
            check(it.full(16, COLUMNS, 1).mma(left(it, 16).toFloat().toHalf(), right.toHalf()));
            check(it.fullInts(64, COLUMNS, 1)
                    .mma(left(it, 64).toByte(), right(it).toByte())
                    .toFloat());
        }
    }

    private static IntTile left(TileItem it, int rows) {
        return it.fullInts(rows, DEPTH, 0).map((row, k, _) -> element(row, k));
    }

    private static IntTile right(TileItem it) {
        return it.fullInts(DEPTH, COLUMNS, 0).map((k, column, _) -> element(~column, k));
    }

    /** From -8 to 7, with no pattern that a wrong layout could hide in. */
    private static int element(int index, int k) {
        int mixed = (index * DEPTH + k) * 0x9E3779B1;
        return ((mixed ^ mixed >>> 15) * 0x2C1B3C6D) >> 28;
    }

    @SuppressWarnings("ReturnValueIgnored")
    private static void check(FloatTile product) {
        product.map((row, column, value) -> {
            int sum = 1;
            for (int k = 0; k < DEPTH; k++) {
                sum += element(row, k) * element(~column, k);
            }
            if (value != sum) {
                throw new ArithmeticException();
            }
            return value;
        });
    }
}
