package dev.weft.backend.cpu.reference;

import dev.weft.backend.Buffer;
import dev.weft.backend.Dispatch;
import dev.weft.backend.cpu.host.HeapBuffer;
import dev.weft.backend.cpu.reference.Scheduler.Failure;
import dev.weft.internal.array.Elements;
import dev.weft.internal.array.MethodMemory;
import dev.weft.spi.KernelDescription.Feature;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One run of a launch. Looking up a line for every access would be slow, so when a race is found the launch is replayed,
 * on copies of what it overwrote, as far as the earlier of the two accesses.
 */
final class Execution {
    final Dispatch dispatch;
    final Grid grid;
    final Scheduler<Item> scheduler;

    private final Function<Buffer, Storage> storageOf;
    private final Map<Buffer, CheckedMemory> memories = new HashMap<>();
    private final @Nullable Access sought;
    private @Nullable Failure<Item> unwrittenRead;

    private Execution(Dispatch dispatch, Function<Buffer, Storage> storageOf, @Nullable Access sought) {
        this.dispatch = dispatch;
        this.storageOf = storageOf;
        this.sought = sought;
        this.grid = new Grid(dispatch);
        this.scheduler = new Scheduler<>(new Groups(), body -> MethodMemory.redirect(this::memoryOf, body));
    }

    static Execution of(Dispatch dispatch) {
        return new Execution(dispatch, buffer -> Storage.of((HeapBuffer) buffer), null);
    }

    Optional<Failure<Item>> run() {
        return scheduler
                .run(!dispatch.kernel().facts().uses(Feature.COOPERATION))
                .map(this::rootCause);
    }

    /** Replays this run, which is of no further use. The result has the item and the stack of the access. */
    Failure<Item> find(Access access) {
        Map<Buffer, Storage> originals = new HashMap<>();
        memories.forEach(
                (buffer, memory) -> originals.put(buffer, memory.storage().rewound()));
        memories.clear();
        // The replay goes no further than this run did, so it meets no other buffer.
        return new Execution(dispatch, buffer -> Objects.requireNonNull(originals.get(buffer)), access)
                .run()
                .orElseThrow();
    }

    boolean isReplay() {
        return sought != null;
    }

    /** Ends a replay that has come to its access. */
    void stopIfSought(Object array, long offset, int bytes, Access.Kind kind, long stamp) {
        if (sought != null
                && sought.stamp() == stamp
                && sought.kind() == kind
                && sought.array().equals(array)
                && sought.offset() >= offset
                && sought.offset() < offset + bytes) {
            throw new Finding("the earlier access");
        }
    }

    /** Not yet a fault: if a write follows before any barrier, this is a race, of which there is more to tell. */
    void suspectUnwritten(ArrayName array, long offset) {
        if (unwrittenRead == null) {
            Finding finding =
                    new Finding("read of " + array.element(offset) + ", local memory that nothing has written");
            unwrittenRead = new Failure<>(scheduler.current(), finding);
        }
    }

    void confirmSuspicion() {
        if (unwrittenRead != null) {
            throw (Finding) unwrittenRead.thrown();
        }
    }

    /** Whatever went wrong after reading an undefined value may have come of that. */
    private Failure<Item> rootCause(Failure<Item> failure) {
        return unwrittenRead == null || isReplay() || failure.thrown() instanceof Race ? failure : unwrittenRead;
    }

    private Elements memoryOf(Buffer buffer) {
        CheckedMemory memory = memories.get(buffer);
        if (memory == null) {
            Parameters parameters = new Parameters(dispatch, buffer);
            memory = CheckedMemory.global(this, buffer, parameters, storageOf.apply(buffer));
            memories.put(buffer, memory);
        }
        return memory;
    }

    private final class Groups implements Iterator<List<Item>> {
        private long next;

        @Override
        public boolean hasNext() {
            return next < grid.groupCount;
        }

        @Override
        public List<Item> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return new Group(Execution.this, next++).items();
        }
    }
}
