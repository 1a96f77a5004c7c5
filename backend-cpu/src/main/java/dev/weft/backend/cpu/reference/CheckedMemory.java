package dev.weft.backend.cpu.reference;

import dev.weft.backend.Buffer;
import dev.weft.backend.cpu.reference.Access.Kind;
import dev.weft.internal.array.Elements;
import dev.weft.spi.KernelDescription.Feature;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** An array as the user's method reaches it: each access is checked against those before it. */
final class CheckedMemory implements Elements {
    private final Execution execution;
    private final Object identity;
    private final ArrayName name;
    private final Storage storage;
    private final boolean startsUndefined;
    private final int size;

    /** Absent for an array that the kernel only reads. */
    private final @Nullable History history;

    /** What acquiring an element brings with it, by its first byte. */
    private final Map<Long, VectorClock> released;

    private CheckedMemory(
            Execution execution,
            Object identity,
            ArrayName name,
            Storage storage,
            boolean written,
            boolean startsUndefined) {
        this.execution = execution;
        this.identity = identity;
        this.name = name;
        this.storage = storage;
        this.startsUndefined = startsUndefined;
        this.history = written ? new History(storage.length(), storage.elementBytes()) : null;
        size = storage.elementBytes();
        released = new HashMap<>();
    }

    private CheckedMemory(CheckedMemory same, int size) {
        this.size = size;
        execution = same.execution;
        identity = same.identity;
        name = same.name;
        storage = same.storage;
        startsUndefined = same.startsUndefined;
        history = same.history;
        released = same.released;
    }

    static CheckedMemory global(Execution execution, Buffer buffer, Parameters parameters, Storage storage) {
        return new CheckedMemory(execution, buffer, parameters, storage, parameters.anyWritten(), false);
    }

    static CheckedMemory local(Execution execution, Object callPath, ArrayName name, Storage storage) {
        boolean zeroed = execution.dispatch.kernel().facts().uses(Feature.ZEROED_LOCAL_ARRAYS);
        return new CheckedMemory(execution, callPath, name, storage, true, !zeroed);
    }

    ArrayName name() {
        return name;
    }

    Storage storage() {
        return storage;
    }

    @Override
    public int elementBytes() {
        return size;
    }

    @Override
    public Elements resized(int elementBytes) {
        if (history != null) {
            history.refine(elementBytes);
        }
        return elementBytes == size ? this : new CheckedMemory(this, elementBytes);
    }

    @Override
    public long get(long index) {
        check(index, Kind.READ, true);
        return storage.get(index * size, size);
    }

    @Override
    public void set(long index, long bits) {
        check(index, Kind.WRITE, false);
        if (!released.isEmpty()) {
            released.remove(index * size);
        }
        storage.set(index * size, size, bits);
    }

    @Override
    public long getAcquire(long index) {
        Ordering item = beginAccess(Kind.ATOMIC_READ);
        // First, so that this read follows whatever the releaser did to the element before.
        item.acquire(releasedAt(index));
        record(item, index, Kind.ATOMIC_READ, true);
        return storage.get(index * size, size);
    }

    @Override
    public void setRelease(long index, long bits) {
        released.put(index * size, check(index, Kind.ATOMIC_WRITE, false).release());
        storage.set(index * size, size, bits);
    }

    @Override
    public long getAndUpdate(long index, LongUnaryOperator update) {
        Ordering item = check(index, Kind.ATOMIC_WRITE, startsUndefined && !isExchange(update));
        VectorClock carried = item.update(releasedAt(index));
        if (carried != VectorClock.EMPTY) {
            released.put(index * size, carried);
        }
        long old = storage.get(index * size, size);
        storage.set(index * size, size, update.applyAsLong(old));
        return old;
    }

    @Override
    public void getRecord(long index, byte[] bytes) {
        check(index, Kind.READ, true);
        MemorySegment.ofArray(bytes).copyFrom(storage.toRead(index * size, size));
    }

    @Override
    public void setRecord(long index, byte[] bytes) {
        check(index, Kind.WRITE, false);
        storage.toWrite(index * size, size).copyFrom(MemorySegment.ofArray(bytes));
    }

    private Ordering check(long element, Kind kind, boolean needsValue) {
        Ordering item = beginAccess(kind);
        record(item, element, kind, needsValue);
        return item;
    }

    private Ordering beginAccess(Kind kind) {
        Item item = execution.scheduler.current();
        item.spendTurn(kind);
        return item.ordering;
    }

    private void record(Ordering item, long element, Kind kind, boolean needsValue) {
        if (history == null) {
            return;
        }
        long stamp = item.stampNext(kind);
        execution.stopIfSought(identity, element * size, size, kind, stamp);
        int parts = size / history.elementBytes();
        for (long part = element * parts; part < (element + 1) * parts; part++) {
            Access earlier = history.conflict(identity, part, kind, item);
            if (earlier != null) {
                throw new Race(name.element(earlier.offset()), kind, earlier);
            }
            if (needsValue && startsUndefined && !history.wasWritten(part)) {
                execution.suspectUnwritten(name, part * history.elementBytes());
            }
            history.add(part, kind, item, stamp);
        }
    }

    private VectorClock releasedAt(long index) {
        return released.isEmpty() ? VectorClock.EMPTY : released.getOrDefault(index * size, VectorClock.EMPTY);
    }

    /** An exchange gives the same result whatever was there, so it may be the first write. */
    private static boolean isExchange(LongUnaryOperator update) {
        long result = update.applyAsLong(0);
        return update.applyAsLong(-1) == result
                && update.applyAsLong(Integer.MAX_VALUE) == result
                && update.applyAsLong(Integer.MIN_VALUE) == result;
    }
}
