package dev.weft.backend.common.report;

import static dev.weft.backend.common.report.FaultSlots.RECORD_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.backend.Buffer;
import dev.weft.backend.GraphNode;
import dev.weft.backend.LaunchReport;
import dev.weft.backend.Replay;
import dev.weft.backend.common.DriverBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A graph's fault buffer, with a record for each of its checked launches. A replay clears them all with one command before
 * it, and with one after it fetches them to the host, where each lane has a copy. A graph that checks nothing needs neither.
 */
public final class GraphFaults {
    /** The index among the nodes of the launch that has each record. */
    private final int[] checked;

    private final int bytes;
    private final @Nullable DriverBuffer records;

    /** Each is allocated at its lane's first replay. */
    private final @Nullable Buffer[] mirrors;

    /** {@code allocator} gives so many bytes on the device. */
    public GraphFaults(List<GraphNode> nodes, int lanes, IntFunction<DriverBuffer> allocator) {
        checked = IntStream.range(0, nodes.size())
                .filter(node -> nodes.get(node) instanceof GraphNode.Launch launch
                        && !launch.dispatch().kernel().facts().faultSites().isEmpty())
                .toArray();
        bytes = Math.multiplyExact(checked.length, RECORD_BYTES);
        records = bytes == 0 ? null : allocator.apply(bytes);
        mirrors = new Buffer[lanes];
    }

    /** What to set the arguments of a node's launch with. Its kernel must not echo. */
    public FaultRecords of(int node) {
        return new FaultRecords() {
            @Override
            public int claim(LaunchReport report, boolean echoes) {
                return Arrays.binarySearch(checked, node);
            }

            @Override
            public DriverBuffer buffer() {
                return Objects.requireNonNull(records);
            }

            @Override
            public long address() {
                return buffer().address();
            }
        };
    }

    /**
     * Enqueues a replay with what its records need. The queue's own slots then deliver its faults, with those of its
     * launches. What may fail for want of memory comes before {@code enqueue}.
     */
    public void replay(Replay replay, FaultSlots queue, Runnable enqueue) {
        if (records == null) {
            enqueue.run();
            return;
        }
        ReportChannel channel = queue.channel();
        Buffer mirror = mirror(replay.lane(), channel);
        queue.buffer();
        channel.zero(records, 0, bytes);
        enqueue.run();
        channel.read(records, mirror, 0, bytes, false);
        queue.deliverNext(() -> deliver(Objects.requireNonNull(mirror.hostMemory()), replay));
    }

    private Buffer mirror(int lane, ReportChannel channel) {
        Buffer mirror = mirrors[lane];
        if (mirror == null) {
            mirror = channel.allocateMirror(bytes);
            mirrors[lane] = mirror;
        }
        return mirror;
    }

    private void deliver(MemorySegment words, Replay replay) {
        for (int slot = 0; slot < checked.length; slot++) {
            int site = (int) words.getAtIndex(JAVA_LONG, 4L * slot) - 1;
            if (site >= 0) {
                long[] record =
                        words.asSlice((long) slot * RECORD_BYTES, RECORD_BYTES).toArray(JAVA_LONG);
                replay.fault(checked[slot], site, record[1], record[2], record[3]);
            }
        }
    }

    public void close() {
        if (records != null) {
            records.close();
        }
        Arrays.stream(mirrors).filter(Objects::nonNull).forEach(Buffer::close);
    }
}
