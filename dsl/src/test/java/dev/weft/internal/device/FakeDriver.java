package dev.weft.internal.device;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.DeviceOutOfMemoryException;
import dev.weft.Fp64;
import dev.weft.TileRoute;
import dev.weft.backend.Buffer;
import dev.weft.backend.BufferShape;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.Dispatch;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.DriverGraph;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.Gate;
import dev.weft.backend.GraphNode;
import dev.weft.backend.Marker;
import dev.weft.backend.Program;
import dev.weft.backend.Replay;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.driver.DeviceFacts.Languages;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** Behaves as a GPU's driver does: memory that the host cannot reach and that starts as junk, and queues of its own. */
public final class FakeDriver implements DriverDevice {
    static final long MEMORY = 64 << 20;

    final AtomicLong bytesInUse = new AtomicLong();
    final AtomicInteger allocations = new AtomicInteger();
    final AtomicInteger builds = new AtomicInteger();
    final AtomicInteger markers = new AtomicInteger();
    final AtomicInteger openHandles = new AtomicInteger(1);
    final Set<Thread> freeingThreads = ConcurrentHashMap.newKeySet();
    final Set<Thread> waitingThreads = ConcurrentHashMap.newKeySet();

    /** What the driver can really give, which may be less than it reports. */
    volatile long capacity = MEMORY;

    /** What must be free for staging memory, a launch or a timed marker. */
    volatile long spareNeeded;

    volatile boolean abandoned;

    /** Whether arrays are in memory that the host reaches, as on an integrated GPU. */
    volatile boolean sharesMemory;

    /** The lanes of each graph, or 0 if it builds none. */
    volatile int lanes;

    /** Of the last graph that it built. */
    volatile List<GraphNode> nodes = List.of();

    final AtomicInteger replays = new AtomicInteger();

    /** Runs inside each call that the run time may make without its lock. */
    volatile Runnable duringCall = () -> {};

    /** Whether a queue with no unfinished work gives one marker again and again, so as to allocate none. */
    volatile boolean reusesMarkers;

    /** The most items in a group of each kernel. It may also refuse one. */
    volatile ToIntFunction<CompiledKernel> groupLimit = _ -> 512;

    /** What the next launch does. If null, it is not even enqueued. */
    public volatile Consumer<Dispatch> body = _ -> {};

    public static DeviceFacts facts(String id, DeviceFacts.Kind kind, Fp64 fp64, List<Integer> subGroupSizes) {
        return facts(id, kind, fp64, subGroupSizes, true);
    }

    static DeviceFacts facts(
            String id, DeviceFacts.Kind kind, Fp64 fp64, List<Integer> subGroupSizes, boolean exactFloats) {
        return new DeviceFacts(
                id,
                "Fake",
                "1.0",
                kind,
                fp64,
                exactFloats,
                false,
                true,
                subGroupSizes,
                4,
                1024,
                List.of(1024, 1024, 64),
                4096,
                MEMORY,
                MEMORY / 2,
                true,
                Languages.NONE,
                List.of(TileRoute.LOOPS),
                TileRoute.WGMMA,
                Set.of());
    }

    public Device open() {
        return open(DeviceOptions.defaults());
    }

    Device open(DeviceOptions options) {
        DeviceFacts facts = facts("fake:0", DeviceFacts.Kind.DISCRETE_GPU, Fp64.NONE, List.of(8, 16));
        return new DeviceHandle(new DeviceState(facts.under(options), this));
    }

    static MemorySegment contents(Buffer buffer) {
        MemorySegment contents = ((FakeBuffer) buffer).contents;
        if (contents == null) {
            throw new AssertionError("Used after it was freed");
        }
        return contents;
    }

    static void fillNow(Buffer target, long offset, long bytes, long pattern, int patternBytes) {
        MemorySegment memory = contents(target).asSlice(offset, bytes).fill((byte) 0);
        for (long at = 0; pattern != 0 && at < bytes; at++) {
            memory.set(JAVA_BYTE, at, (byte) (pattern >> (at % patternBytes * 8)));
        }
    }

    @Override
    public Buffer allocate(BufferShape shape) {
        if (bytesInUse.get() + shape.bytes() > capacity) {
            throw new DeviceOutOfMemoryException("The fake is full.");
        }
        duringCall.run();
        allocations.incrementAndGet();
        bytesInUse.addAndGet(shape.bytes());
        return new FakeBuffer(shape.bytes(), false);
    }

    @Override
    public Buffer allocateStaging(long bytes) {
        requireSpare();
        duringCall.run();
        return new FakeBuffer(bytes, true);
    }

    private void requireSpare() {
        if (bytesInUse.get() > capacity - spareNeeded) {
            throw new DeviceOutOfMemoryException("The fake is full.");
        }
    }

    /** Kernels get sub-groups of 8 unless they ask. */
    @Override
    public Program build(CompiledKernel kernel, int rank, OptionalInt subGroupSize) {
        duringCall.run();
        int limit = groupLimit.applyAsInt(kernel);
        builds.incrementAndGet();
        openHandles.incrementAndGet();
        return new Program() {
            @Override
            public int maxGroupSize() {
                duringCall.run();
                return limit;
            }

            @Override
            public int subGroupSize(int groupSize) {
                duringCall.run();
                return subGroupSize.orElse(8);
            }

            @Override
            public long staticLocalBytes() {
                duringCall.run();
                return 0;
            }

            @Override
            public void close() {
                openHandles.decrementAndGet();
            }
        };
    }

    @Override
    public Optional<DriverGraph> buildGraph(List<GraphNode> recorded) {
        if (lanes == 0) {
            return Optional.empty();
        }
        requireSpare();
        nodes = recorded;
        return Optional.of(new FakeGraph(recorded, lanes, openHandles));
    }

    @Override
    public DriverQueue newQueue() {
        openHandles.incrementAndGet();
        return new FakeQueue();
    }

    @Override
    public void close() {
        openHandles.decrementAndGet();
    }

    @Override
    public void abandon() {
        abandoned = true;
    }

    private final class FakeBuffer implements Buffer {
        private final boolean staging;
        private volatile MemorySegment contents;

        FakeBuffer(long bytes, boolean staging) {
            this.staging = staging;
            contents = (staging ? Arena.ofAuto().allocate(bytes) : MemorySegment.ofArray(new byte[(int) bytes]))
                    .fill((byte) 0x5A);
            openHandles.incrementAndGet();
        }

        @Override
        public MemorySegment hostMemory() {
            return staging || sharesMemory ? contents : null;
        }

        @Override
        public void close() {
            freeingThreads.add(Thread.currentThread());
            bytesInUse.addAndGet(staging ? 0 : -contents.byteSize());
            contents = null;
            openHandles.decrementAndGet();
        }
    }

    private final class FakeQueue implements DriverQueue {
        private CompletableFuture<Void> tail = CompletableFuture.completedFuture(null);
        private final Marker idle = new FakeMarker(CompletableFuture.completedFuture(0L));

        private void enqueue(Runnable command) {
            tail = tail.thenRunAsync(command, Thread::startVirtualThread);
        }

        @Override
        public void launch(Program program, Dispatch dispatch) {
            requireSpare();
            Consumer<Dispatch> kernel = body;
            if (kernel != null) {
                Dispatch kept = dispatch.detach();
                enqueue(() -> kernel.accept(kept));
            }
        }

        @Override
        public void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes) {
            if (source.equals(target) && Math.abs(sourceOffset - targetOffset) < bytes) {
                throw new AssertionError("The ranges overlap");
            }
            enqueue(() -> MemorySegment.copy(contents(source), sourceOffset, contents(target), targetOffset, bytes));
        }

        @Override
        public void fill(Buffer target, long offset, long bytes, long pattern, int patternBytes) {
            enqueue(() -> fillNow(target, offset, bytes, pattern, patternBytes));
        }

        @Override
        public void replay(DriverGraph graph, Replay replay) {
            requireSpare();
            replays.incrementAndGet();
            FakeGraph fake = (FakeGraph) graph;
            fake.enter(replay);
            Consumer<Dispatch> kernel = body;
            enqueue(() -> fake.run(replay, kernel));
        }

        @Override
        public Marker mark(boolean timed) {
            if (timed) {
                requireSpare();
            }
            markers.incrementAndGet();
            openHandles.incrementAndGet();
            if (reusesMarkers && tail.isDone()) {
                return idle;
            }
            CompletableFuture<Long> reached = tail.thenApply(_ -> System.nanoTime());
            tail = reached.handle((_, _) -> null);
            return new FakeMarker(reached);
        }

        @Override
        public void waitFor(Marker marker) {
            tail = CompletableFuture.allOf(tail, ((FakeMarker) marker).reached);
        }

        @Override
        public Gate gate() {
            openHandles.incrementAndGet();
            CompletableFuture<Void> opened = new CompletableFuture<>();
            tail = CompletableFuture.allOf(tail, opened);
            return new Gate() {
                @Override
                public void open() {
                    opened.complete(null);
                }

                @Override
                public void close() {
                    openHandles.decrementAndGet();
                }
            };
        }

        @Override
        public void close() {
            openHandles.decrementAndGet();
        }
    }

    private final class FakeMarker implements Marker {
        private final CompletableFuture<Long> reached;

        FakeMarker(CompletableFuture<Long> reached) {
            this.reached = reached;
        }

        @Override
        public void await() {
            waitingThreads.add(Thread.currentThread());
            duringCall.run();
            reached.join();
        }

        @Override
        public boolean isReached() {
            return reached.isDone();
        }

        @Override
        public long nanoTime() {
            duringCall.run();
            return reached.join();
        }

        @Override
        public void close() {
            openHandles.decrementAndGet();
        }
    }
}
