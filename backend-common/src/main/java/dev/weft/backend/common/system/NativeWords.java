package dev.weft.backend.common.system;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.internal.driver.Downcall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/** Words for a driver to read, which start as zeros. They are freed once this is unreachable. Not thread-safe. */
public final class NativeWords {
    /** A constant, so that writing through it takes no check and touches no other object. */
    private static final MemorySegment ALL_MEMORY = Downcall.Memory.ALL;

    private final MemorySegment memory;
    private final long address;

    /** The same values, which are quicker to compare here. */
    private final long[] words;

    private boolean hasChanged = true;

    public NativeWords(int count) {
        memory = Arena.ofAuto().allocate(JAVA_LONG, count);
        address = memory.address();
        words = new long[count];
    }

    public long address() {
        return address;
    }

    public long get(int index) {
        return words[index];
    }

    public void set(int index, long word) {
        if (words[index] != word) {
            words[index] = word;
            hasChanged = true;
            try {
                ALL_MEMORY.set(JAVA_LONG, address + (long) index * Long.BYTES, word);
            } finally {
                Reference.reachabilityFence(memory);
            }
        }
    }

    /** Whether any is other than at the last {@link #markSeen}. */
    public boolean hasChanged() {
        return hasChanged;
    }

    public void markSeen() {
        hasChanged = false;
    }
}
