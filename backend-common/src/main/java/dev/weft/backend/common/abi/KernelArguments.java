package dev.weft.backend.common.abi;

import dev.weft.backend.common.DriverBuffer;
import dev.weft.backend.common.system.NativeWords;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Sets the arguments of a driver's kernel in order, allocating nothing. Drivers keep arguments from one launch to the
 * next, so one that has not changed is not set again. Not thread-safe.
 */
public final class KernelArguments {
    private static final Object NUMBER = new Object();

    private final Setter setter;
    private final NativeWords values;

    /** Whose each word is, once the driver has it. A new buffer may get a freed one's handle. */
    private final @Nullable Object[] owners;

    private int next;

    /**
     * {@code clSetKernelArg} or {@code zeKernelSetArgumentValue}. To both, the address 0 means local memory. A value stays
     * at its address until the argument is next set.
     */
    public interface Setter {
        void set(int index, long bytes, long address);
    }

    public KernelArguments(int count, Setter setter) {
        this.setter = setter;
        values = new NativeWords(count);
        owners = new Object[count];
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
        if (owners[index] != owner || values.get(index) != word) {
            owners[index] = null;
            values.set(index, word);
            set(index, bytes, values, index);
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
            set(index, bytes, struct, 0);
            struct.markSeen();
        }
    }

    private void set(int index, long bytes, NativeWords source, int word) {
        try {
            setter.set(index, bytes, source.address() + (long) word * Long.BYTES);
        } finally {
            Reference.reachabilityFence(source);
        }
    }
}
