package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.FloatView2;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Loops that divide floats and take their roots, which a device may do in a quicker way unless an operand is extreme. */
class QuotientLoopsTest {
    private static final int ROW = 9;
    private static final int RANDOM_PAIRS = 3000;

    @Kernel
    static void rows(WorkItem it, int n, FloatArray a, FloatArray b, IntArray out) {
        int row = it.x() * n;
        int quotients = 0;
        for (int j = 0; j < n; j++) {
            quotients = 31 * quotients + Float.floatToIntBits(a.get(row + j) / b.get(row + j));
        }
        int roots = 0;
        for (int j = 0; j < n; j++) {
            roots = 31 * roots + Float.floatToIntBits((float) Math.sqrt(a.get(row + j)));
        }
        out.set(it.index(), quotients ^ roots);
    }

    /** A row has only one pair of interest, so that no other can be why it is worked out again. */
    @DeviceTest
    void eachExtremePairIsNoticed(Device device) {
        Needs.exactFloats(device);
        float[] edges = Edges.floats();
        int ofEdges = edges.length * edges.length;
        int rows = ofEdges + RANDOM_PAIRS;
        float[] a = new float[rows * ROW];
        float[] b = new float[rows * ROW];
        Arrays.fill(a, 2);
        Arrays.fill(b, 3);
        Random random = new Random(4);
        int[] expected = new int[rows];
        for (int row = 0; row < rows; row++) {
            int at = row * ROW + random.nextInt(ROW - 1);
            a[at] = row < ofEdges ? edges[row / edges.length] : Float.intBitsToFloat(random.nextInt());
            b[at] = row < ofEdges ? edges[row % edges.length] : Float.intBitsToFloat(random.nextInt());
            expected[row] = hash(row, i -> a[i] / b[i]) ^ hash(row, i -> (float) Math.sqrt(a[i]));
        }
        IntArray out = IntArray.allocate(device, rows);
        QuotientLoopsTestKernels.rows(
                device, Range.of(rows), ROW, FloatArray.of(device, a), FloatArray.of(device, b), out);
        assertArrayEquals(expected, out.toArray());
    }

    private interface Term {
        float at(int index);
    }

    private static int hash(int row, Term term) {
        return IntStream.range(row * ROW, (row + 1) * ROW)
                .map(i -> Float.floatToIntBits(term.at(i)))
                .reduce(0, (hash, bits) -> 31 * hash + bits);
    }

    private static float harmonic(int from, int to) {
        float sum = 0;
        for (int j = from; j < to; j += 2) {
            sum += 1f / j;
        }
        return sum;
    }

    @Kernel(groupSize = 4)
    static void beforeABarrier(GroupItem it, int from, int to, IntArray places, FloatArray out) {
        FloatArray shared = it.localFloats(4);
        shared.set(places.get(it.localIndex()), it.localIndex());
        float sum = harmonic(from, to);
        it.barrier();
        out.set(it.localIndex(), sum * shared.get(it.localIndex()));
    }

    @DeviceTest
    void aSumIsRightWhereverItsCounterLies(Device device) {
        Needs.exactFloats(device);
        IntArray reversed = IntArray.of(device, new int[] {3, 2, 1, 0});
        FloatArray out = FloatArray.allocate(device, 4);
        int least = Integer.MIN_VALUE;
        int most = Integer.MAX_VALUE;
        for (int[] ends :
                new int[][] {{1, 16}, {1, 15}, {-6, 60}, {most - 44, most}, {least, least + 41}, {most, least}}) {
            QuotientLoopsTestKernels.beforeABarrier(device, Range.of(4), ends[0], ends[1], reversed, out);
            float sum = harmonic(ends[0], ends[1]);
            assertArrayEquals(new float[] {3 * sum, 2 * sum, sum, 0 * sum}, out.toArray());
        }

        IntArray oneBad = IntArray.of(device, new int[] {3, 2, 4, 0});
        QuotientLoopsTestKernels.beforeABarrier(device, Range.of(4), 1, 99, oneBad, out);
        assertEquals(2, assertThrows(KernelException.class, out::toArray).workItem());
    }

    @Kernel(checked = false)
    static void lookUp(WorkItem it, int n, FloatArray a, IntArray table, IntArray out) {
        int sum = 0;
        for (int j = 0; j < n; j++) {
            sum += table.get(Float.floatToIntBits(1 / a.get(j)));
        }
        out.set(it.index(), sum);
    }

    /** The bits of a wrong quotient would be far outside the table. */
    @DeviceTest
    void anUncheckedIndexNeverComesFromAWrongQuotient(Device device) {
        Needs.exactFloats(device);
        float[] a = new float[ROW];
        Arrays.fill(a, Float.POSITIVE_INFINITY);
        IntArray out = IntArray.allocate(device, 1);
        QuotientLoopsTestKernels.lookUp(
                device, Range.of(1), ROW, FloatArray.of(device, a), IntArray.of(device, new int[] {7}), out);
        assertArrayEquals(new int[] {7 * ROW}, out.toArray());
    }

    @Kernel(checked = false)
    @SuppressWarnings("NarrowCalculation") // The fault needs these indices to be ints.
    static void lastRoot(
            WorkItem it, int width, int n, int top, IntArray links, FloatArray a, FloatView2 roots, FloatArray sums) {
        int x = (int) (it.index() % width);
        int y = (int) (it.index() / width);
        float sum = 0;
        for (int j = n - (top - 1); j > -(top - 1); j--) {
            roots.set(y, x, FloatMath.sqrt(a.get(3 * links.get(n - (top - 1) - j))));
            sum += a.get(((n - (top - 1) - j) * width + x) * 3);
        }
        sums.set(it.index(), sum);
    }

    /** NVIDIA's assembler tested a register that it had not set. */
    @DeviceTest
    void aLoopWithARootEndsAtALimitThatIsWorkedOut(Device device) {
        Needs.exactFloats(device);
        float[] squares = new float[3 * 16];
        for (int i = 0; i < 16; i++) {
            squares[3 * i] = i * i;
        }
        IntArray links = IntArray.of(device, IntStream.range(0, 16).toArray());
        FloatArray root = FloatArray.allocate(device, 1);
        FloatArray sum = FloatArray.allocate(device, 1);
        for (int top : new int[] {5, 1000, Integer.MAX_VALUE}) {
            QuotientLoopsTestKernels.lastRoot(
                    device, Range.of(1), 1, 11, top, links, FloatArray.of(device, squares), root.view(1, 1), sum);
            assertEquals(10, root.toArray()[0]);
            assertEquals(385, sum.toArray()[0]);
        }
    }
}
