package dev.weft.examples;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.CommandQueue;
import dev.weft.FloatArray;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Just enough of NVIDIA's cuBLAS to multiply Weft's arrays where they lie, on one of Weft's queues. */
final class Cublas implements AutoCloseable {
    private static final Optional<SymbolLookup> LIBRARY = Stream.of("libcublas.so.13", "libcublas.so.12")
            .flatMap(name -> load(name).stream())
            .findFirst();
    private static final int CUBLAS_OP_N = 0;

    private final CommandQueue queue;
    private long handle;

    /** The handle belongs to the context that is current, so it too is made in a body. */
    Cublas(CommandQueue queue) {
        this.queue = queue;
        queue.enqueueNative(List.of(), List.of(), lent -> {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment created = arena.allocate(JAVA_LONG);
                call("cublasCreate_v2", created);
                handle = created.get(JAVA_LONG, 0);
            }
            call("cublasSetStream_v2", handle, lent.handle());
        });
    }

    static boolean isInstalled() {
        return LIBRARY.isPresent();
    }

    /** Enqueues {@code c = a b}, where {@code a} is m by k and {@code b} is k by n, all by rows. */
    void multiply(FloatArray a, FloatArray b, FloatArray c, int m, int n, int k) {
        if (a.length() != (long) m * k || b.length() != (long) k * n || c.length() != (long) m * n) {
            throw new IllegalArgumentException(
                    "The arrays' lengths do not match the sizes, and cuBLAS checks no index.");
        }
        queue.enqueueNative(List.of(a, b), List.of(c), lent -> {
            // cuBLAS goes by columns, so it sees each matrix transposed, and the factors change places.
            sgemm(n, m, k, lent.address(b), lent.address(a), lent.address(c));
        });
    }

    private void sgemm(int m, int n, int k, long a, long b, long c) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment alpha = arena.allocateFrom(JAVA_FLOAT, 1);
            MemorySegment beta = arena.allocateFrom(JAVA_FLOAT, 0);
            call("cublasSgemm_v2", handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, alpha, a, m, b, k, beta, c, m);
        }
    }

    @Override
    public void close() {
        queue.enqueueNative(List.of(), List.of(), _ -> call("cublasDestroy_v2", handle));
    }

    @SuppressWarnings("restricted")
    private static Optional<SymbolLookup> load(String name) {
        try {
            return Optional.of(SymbolLookup.libraryLookup(name, Arena.global()));
        } catch (IllegalArgumentException absent) {
            return Optional.empty();
        }
    }

    /** Takes the signature from the arguments, for brevity. A real binding would link each function once. */
    @SuppressWarnings("restricted")
    private static void call(String function, Object... arguments) {
        MemorySegment address = LIBRARY.orElseThrow(
                        () -> new IllegalStateException("cuBLAS 12 or 13 is not installed."))
                .findOrThrow(function);
        MemoryLayout[] parameters = Stream.of(arguments)
                .map(argument ->
                        argument instanceof Integer ? JAVA_INT : argument instanceof Long ? JAVA_LONG : ADDRESS)
                .toArray(MemoryLayout[]::new);
        int status;
        try {
            status = (int) Linker.nativeLinker()
                    .downcallHandle(address, FunctionDescriptor.of(JAVA_INT, parameters))
                    .invokeWithArguments(arguments);
        } catch (Throwable failure) {
            throw new IllegalStateException("Cannot call " + function, failure);
        }
        if (status != 0) {
            throw new IllegalStateException(function + " failed with status " + status + ".");
        }
    }
}
