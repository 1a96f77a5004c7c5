package dev.weft.backend.common.abi;

import dev.weft.backend.common.DriverBuffer;
import dev.weft.backend.common.system.NativeWords;
import java.lang.ref.Reference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Sets the arguments of a driver's kernel in order, allocating nothing. Drivers keep arguments from one launch to the
 * next, so one that has not changed is not set again. Not thread-safe.
 */
public final class KernelArguments {
    private static final Object NUMBER = new Object();

    private final Setter setter;
    private final NativeWords value = new NativeWords(1);

    /** What the driver has for each argument: a word, and whose it is. A new buffer may get a freed one's handle. */
    private long[] words = {};

    private @Nullable Object[] owners = {};
    private int next;

    /** {@code clSetKernelArg} or {@code zeKernelSetArgumentValue}. To both, the address 0 means local memory. */
    public interface Setter {
        void set(int index, long bytes, long address);
    }

    public KernelArguments(Setter setter) {
        this.setter = setter;
    }

    public void restart() {
        next = 0;
    }

    /** Adds the low bytes of a word. */
    public void add(long word, int bytes) {
        add(word, bytes, NUMBER);
    }

    public void add(long word) {
        add(word, Long.BYTES, NUMBER);
    }

    public void add(DriverBuffer buffer) {
        add(buffer.handle(), Long.BYTES, buffer);
    }

    @SuppressWarnings("ReferenceEquality")
    private void add(long word, int bytes, Object owner) {
        int index = next++;
        if (index >= words.length) {
            words = Arrays.copyOf(words, 2 * index + 1);
            owners = Arrays.copyOf(owners, words.length);
        }
        if (owners[index] != owner || words[index] != word) {
            owners[index] = null;
            value.set(0, word);
            set(index, bytes, value);
            words[index] = word;
            owners[index] = owner;
        }
    }

    /** Adds a handle that may have been freed and made again since the last launch. */
    void addAfresh(long handle) {
        add(handle, Long.BYTES, new Object());
    }

    public void addLocal(long bytes) {
        setter.set(next++, bytes, 0);
    }

    /** Adds a struct, which must be this argument at every launch, and no other. */
    void add(NativeWords struct, int bytes) {
        int index = next++;
        if (struct.hasChanged()) {
            set(index, bytes, struct);
            struct.markSeen();
        }
    }

    private void set(int index, long bytes, NativeWords source) {
        try {
            setter.set(index, bytes, source.address());
        } finally {
            Reference.reachabilityFence(source);
        }
    }
}
