package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.Unroll;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;

/** Every loop, with labels, jumps and early returns. */
class LoopsTest {
    private static void onLoops(int a, int b, LongConsumer out) {
        int n = a;
        long hash = 0;
        while (--n > 0) {
            hash = hash * 31 + n;
        }
        out.accept(hash + n);

        do {
            n += 3;
            if (n % 2 == 0) {
                continue;
            }
            hash = hash * 31 + n;
        } while (n++ < b);
        out.accept(hash + n);

        for (int low = a, high = b; low < high; low += 2, high--) {
            if (low % 3 == 0) {
                continue;
            }
            hash = hash * 31 + (low ^ high);
        }
        out.accept(hash);

        for (; ; ) {
            if (++n > 25) {
                break;
            }
            int fresh = 0;
            fresh += n;
            hash += fresh;
        }
        out.accept(hash);

        for (@Unroll int i = 0; i < 6; i++) {
            if (i == a) {
                continue;
            } else if (i == b) {
                break;
            }
            hash = hash * 7 + i;
        }
        out.accept(hash);

        for (@Unroll int i = a; i < b; i++) {
            hash ^= (long) i << i;
        }
        for (float x = 0; x < a; x += 0.7f) {
            hash++;
        }
        for (int i = Integer.MAX_VALUE - (a & 7); i > 0; i++) { // ends by overflowing
            hash = hash * 3 + 1;
        }
        for (byte i = (byte) (120 + (b & 7)); i > 0; i++) {
            hash = hash * 5 + i;
        }
        out.accept(hash);
    }

    @Kernel
    static void loops(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, LoopsTest::onLoops);
    }

    @DeviceTest
    void loops(Device device) {
        Jvm.agreesOnInts(device, LoopsTestKernels::loops, LoopsTest::onLoops, Edges.smallInts());
    }

    private static int firstFactorPair(int product, int limit) {
        for (int i = 2; i < limit; i++) {
            int j = i;
            while (j < limit) {
                if (i * j == product) {
                    return i * 100 + j;
                }
                j++;
            }
        }
        return -1;
    }

    // Any statement may have a label.
    @SuppressWarnings("LabelledBreakTarget")
    private static void onLabels(int a, int b, LongConsumer out) {
        long hash = 0;
        outer:
        for (int i = 0; i < 6; i++) {
            int j = 0;
            middle:
            do {
                for (int k = 0; k < 4; k++) {
                    int sum = i + j + k;
                    if (sum == a) {
                        continue outer;
                    }
                    if (sum == b) {
                        continue middle;
                    }
                    if (i * j == a + b) {
                        break outer;
                    }
                    if (j * k == b - a) {
                        break middle;
                    }
                    hash = hash * 31 + sum;
                }
                hash += 1000;
            } while (++j < 4);
            hash ^= i;
        }
        out.accept(hash);

        block:
        {
            if (a < b) {
                break block;
            }
            for (int i = 0; i < a; i++) {
                if (i == b) {
                    break block;
                }
                hash++;
            }
            hash = -hash;
        }
        out.accept(hash);

        out.accept(firstFactorPair(a, b));
        if (a == b) {
            return;
        }
        out.accept(firstFactorPair(a * 3, 10) + firstFactorPair(b * 2, 10));
    }

    @Kernel
    static void labels(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, LoopsTest::onLabels);
    }

    @DeviceTest
    void labelsAndReturns(Device device) {
        Jvm.agreesOnInts(device, LoopsTestKernels::labels, LoopsTest::onLabels, Edges.smallInts());
    }

    @Kernel
    static void evenItemsWrite(WorkItem it, IntArray out) {
        if (it.index() % 2 == 1) {
            return;
        }
        out.set(it.index(), 1);
    }

    @DeviceTest
    void returnEndsOnlyItsOwnItem(Device device) {
        IntArray out = IntArray.allocate(device, 100);
        LoopsTestKernels.evenItemsWrite(device, Range.of(100), out);
        assertArrayEquals(Ints.tabulate(100, i -> 1 - i % 2), out.toArray());
    }
}
