package dev.weft.backend;

import dev.weft.DeviceOutOfMemoryException;
import dev.weft.internal.array.Window;
import dev.weft.spi.CpuLaunch;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A launch's words and arrays as a {@link CpuLaunch} must give them, on a device whose buffers are Java arrays. Java cannot
 * see a {@code byte[]} as an {@code int[]}, so an argument such as {@code bytes.asInts()} is copied for the launch. Open
 * this when the launch's turn has come, and close it when all items have ended.
 */
public final class JavaArguments implements AutoCloseable {
    /** A copy starts at a multiple of this in its buffer, so that the kernel finds the same alignment. */
    private static final int ALIGNMENT = 16;

    /** JVMs refuse the last few lengths below 2^31. */
    private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    private final Dispatch dispatch;
    private final List<Copy> copies = new ArrayList<>();

    /** The {@code number}th array or view, in memory that holds its buffer's bytes from {@code start}. */
    private record Copy(int number, Window window, MemorySegment memory, long start) {}

    /** @throws DeviceOutOfMemoryException if the heap has no room for a copy */
    public JavaArguments(Dispatch dispatch) {
        this.dispatch = dispatch;
        if (Window.anyReinterpreted(dispatch)) {
            List<Window> windows = Window.of(dispatch);
            List<Integer> waiting = new ArrayList<>(IntStream.range(0, windows.size())
                    .filter(number -> needsCopy(windows.get(number)))
                    .boxed()
                    .sorted(Comparator.comparingLong(
                            number -> windows.get(number).from()))
                    .toList());
            while (!waiting.isEmpty()) {
                waiting.removeAll(copyFirst(waiting, windows));
            }
        }
    }

    private static boolean needsCopy(Window window) {
        return window.shape().carrier().newArray(0).heapBase().orElseThrow().getClass()
                != contents(window.buffer()).heapBase().orElseThrow().getClass();
    }

    /** Those that overlap the first, directly or through others, share its copy. Returns their numbers. */
    private List<Integer> copyFirst(List<Integer> waiting, List<Window> windows) {
        Window first = windows.get(waiting.getFirst());
        Carrier carrier = first.shape().carrier();
        long start = first.from() / ALIGNMENT * ALIGNMENT;
        long end = first.to();
        List<Integer> sharers = new ArrayList<>();
        for (int number : waiting) {
            Window other = windows.get(number);
            if (other.buffer().equals(first.buffer()) && other.shape().carrier() == carrier && other.from() <= end) {
                sharers.add(number);
                end = Math.max(end, other.to());
            }
        }
        MemorySegment memory = allocate(carrier, (end - start) / carrier.bytes());
        memory.copyFrom(contents(first.buffer()).asSlice(start, end - start));
        sharers.forEach(number -> copies.add(new Copy(number, windows.get(number), memory, start)));
        return sharers;
    }

    private static MemorySegment allocate(Carrier carrier, long length) {
        String problem = "This device copies an array that is passed as another type, and has no room for " + length
                + " elements. Pass it as it was allocated, and call asInts() or its like in the kernel.";
        if (length > MAX_LENGTH) {
            throw new DeviceOutOfMemoryException(problem);
        }
        try {
            return carrier.newArray((int) length);
        } catch (OutOfMemoryError full) {
            throw new DeviceOutOfMemoryException(problem, full);
        }
    }

    private static MemorySegment contents(Buffer buffer) {
        return Objects.requireNonNull(buffer.hostMemory());
    }

    /** For {@link CpuLaunch#word}. */
    public long word(int index) {
        for (int i = 0; i < copies.size(); i++) {
            Copy copy = copies.get(i);
            if (copy.window.word() == index) {
                return dispatch.word(index) - copy.start / copy.window.shape().elementBytes();
            }
        }
        return dispatch.word(index);
    }

    /** For {@link CpuLaunch#storage}. */
    public Object storage(int index) {
        MemorySegment memory = contents(dispatch.buffer(index));
        for (int i = 0; i < copies.size(); i++) {
            memory = copies.get(i).number == index ? copies.get(i).memory : memory;
        }
        return memory.heapBase().orElseThrow();
    }

    /** Copies back what the kernel may have written. */
    @Override
    public void close() {
        for (Copy copy : copies) {
            Window window = copy.window;
            if (window.parameter().written() && window.bytes() > 0) {
                copyBack(copy, 0, dispatch.word(window.word()));
            }
        }
    }

    /** From an axis inwards. It leaves a view's gaps alone, since another thread may be copying to them from the host. */
    private void copyBack(Copy copy, int axis, long first) {
        Window window = copy.window;
        int rank = window.parameter().rank();
        // The words are the offset and the length, then a view's extents and strides.
        long extent = rank == 0
                ? dispatch.word(window.word() + 1)
                : axis == rank ? 1 : dispatch.word(window.word() + 2 + axis);
        long stride = axis == rank ? 1 : dispatch.word(window.word() + 2 + rank + axis);
        if (axis >= rank - 1 && stride == 1) {
            int bytes = window.shape().elementBytes();
            MemorySegment.copy(
                    copy.memory, first * bytes - copy.start, contents(window.buffer()), first * bytes, extent * bytes);
        } else {
            for (long index = 0; index < extent; index++) {
                copyBack(copy, axis + 1, first + index * stride);
            }
        }
    }
}
