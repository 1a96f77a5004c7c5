package dev.weft;

import dev.weft.internal.array.NpyHeader;
import dev.weft.internal.array.ViewCopy;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * An array with a shape, as NumPy's {@code .npy} files hold it. The elements are in row-major order, whatever the file's.
 *
 * @param shape the extents, whose product is the array's length. A single number has none.
 */
public record Npy(NumArray<?> array, List<Long> shape) implements AutoCloseable {
    private static final Map<String, Num<?>> TYPES = Map.of(
            "b1", new I8((byte) 0),
            "i1", new I8((byte) 0),
            "i2", new I16((short) 0),
            "i4", new I32(0),
            "i8", new I64(0),
            "f2", F16.of(0),
            "f4", new F32(0),
            "f8", new F64(0));

    /** How many elements pass through the host at a time. */
    private static final int CHUNK = 1 << 22;

    private static final int MOST_AXES = 64;

    /** Refuses a shape that is not the array's with {@link IllegalArgumentException}. */
    public Npy {
        shape = List.copyOf(shape);
        if (shape.size() > MOST_AXES
                || shape.stream().anyMatch(extent -> extent < 0)
                || !size(shape).equals(BigInteger.valueOf(array.length()))) {
            throw new IllegalArgumentException(
                    "An array of length " + array.length() + " cannot have the shape " + shape + ".");
        }
    }

    private static BigInteger size(List<Long> shape) {
        return shape.stream().map(BigInteger::valueOf).reduce(BigInteger.ONE, BigInteger::multiply);
    }

    /**
     * Copies a file of signed integers, floating-point numbers or booleans to a device. Booleans become bytes of 0 and 1.
     *
     * @throws IOException which names the file, if it is damaged or has another type
     */
    public static Npy read(Device device, Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file);
                Arena arena = Arena.ofShared()) {
            try {
                NpyHeader.Parsed parsed =
                        NpyHeader.parse(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
                Num<?> like = TYPES.get(parsed.header().type());
                if (like == null) {
                    throw new IOException("holds the type " + parsed.header().type() + ", which no array of Weft's has."
                            + " In NumPy, make it a signed integer or a float first, with astype or view.");
                }
                return read(device, like, parsed.header(), parsed.data());
            } catch (IOException e) {
                throw new IOException(file + " " + e.getMessage(), e);
            }
        }
    }

    private static <N extends Num<N>> Npy read(Device device, Num<N> like, NpyHeader header, MemorySegment data)
            throws IOException {
        BigInteger bytes = size(header.shape()).multiply(BigInteger.valueOf(like.bytes()));
        if (header.shape().size() > MOST_AXES || !bytes.equals(BigInteger.valueOf(data.byteSize()))) {
            throw new IOException("is damaged: the shape " + header.shape() + " takes " + bytes + " bytes, but it has "
                    + data.byteSize() + " after its header.");
        }
        NumArray<N> array = NumArray.allocate(device, like.valueOf(0), data.byteSize() / like.bytes());
        for (long from = 0; from < array.length(); from += CHUNK) {
            NumArray<N> part = array.slice(from, Math.min(from + CHUNK, array.length()));
            MemorySegment elements = header.isFortran()
                    ? inRowMajorOrder(data, header.shape(), like.bytes(), from, (int) part.length())
                    : data.asSlice(from * like.bytes(), part.length() * like.bytes());
            part.copyFrom(elements.asByteBuffer().order(header.order()));
        }
        return new Npy(array, header.shape());
    }

    /** So many of the elements of a column-major array, from a row-major position on. */
    private static MemorySegment inRowMajorOrder(
            MemorySegment data, List<Long> shape, int bytes, long from, int count) {
        long[] extents = shape.stream().mapToLong(Long::longValue).toArray();
        MemorySegment rows = MemorySegment.ofArray(new byte[count * bytes]);
        for (int i = 0; i < count; i++) {
            long rest = from + i;
            long place = 0;
            for (int axis = extents.length - 1; axis >= 0; axis--) {
                place = place * extents[axis] + rest % extents[axis];
                rest /= extents[axis];
            }
            MemorySegment.copy(data, place * bytes, rows, (long) i * bytes, bytes);
        }
        return rows;
    }

    /**
     * The array, as in {@code array(FloatArray.class)}.
     *
     * @throws IllegalArgumentException if it has another type
     */
    public <A extends NumArray<?>> A array(Class<A> type) {
        return as(type, array);
    }

    /**
     * The array in its shape, as in {@code view(FloatView2.class)}.
     *
     * @throws IllegalArgumentException if it has another type or rank
     */
    public <V extends ArrayView> V view(Class<V> type) {
        long[] e = shape.stream().mapToLong(Long::longValue).toArray();
        return as(
                type,
                switch (e.length) {
                    case 1 -> array.view(e[0]);
                    case 2 -> array.view(e[0], e[1]);
                    case 3 -> array.view(e[0], e[1], e[2]);
                    case 4 -> array.view(e[0], e[1], e[2], e[3]);
                    default -> array;
                });
    }

    private <T> T as(Class<T> type, Object value) {
        if (!type.isInstance(value)) {
            throw new IllegalArgumentException(
                    "This holds " + array + " in the shape " + shape + ", which is no " + type.getSimpleName() + ".");
        }
        return type.cast(value);
    }

    /** Writes an array, with one axis. See {@link #write(Path)}. */
    public static void write(Path file, NumArray<?> array) throws IOException {
        new Npy(array, List.of(array.length())).write(file);
    }

    /** Writes a view, with its extents. See {@link #write(Path)}. */
    public static void write(Path file, ArrayView view) throws IOException {
        List<Long> shape =
                IntStream.range(0, view.rank()).mapToObj(view::extent).toList();
        try (Npy dense = new Npy(((NumArray<?>) view.array()).allocateLike(view.size()), shape)) {
            ViewCopy source = view.copy();
            source.alike(dense.array.region).copyFrom(dense.array.getClass(), source);
            dense.write(file);
        }
    }

    /**
     * Waits for the elements, and writes them. NumPy has no bfloat16, so those are written as floats. A file that is there
     * stays as it is unless all goes well.
     */
    public void write(Path file) throws IOException {
        int bytes = array instanceof BFloat16Array ? Float.BYTES : array.zero().bytes();
        String type = (array.zero() instanceof Integral<?> ? "i" : "f") + bytes;
        // A link is followed, and a missing folder is reported by its own name.
        Path target = Files.exists(file)
                ? file.toRealPath()
                : file.toAbsolutePath().resolveSibling(".").toRealPath().resolve(file.getFileName());
        Path draft = target.resolveSibling(UUID.randomUUID() + ".tmp");
        try {
            try (FileChannel channel =
                    FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                if (Files.exists(target) && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
                }
                writeAll(channel, new NpyHeader(type, ByteOrder.LITTLE_ENDIAN, false, shape).bytes());
                for (long from = 0; from < array.length(); from += CHUNK) {
                    NumArray<?> part = array.slice(from, Math.min(from + CHUNK, array.length()));
                    ByteBuffer chunk =
                            ByteBuffer.allocate((int) part.length() * bytes).order(ByteOrder.LITTLE_ENDIAN);
                    if (part instanceof BFloat16Array narrow) {
                        narrow.copyTo(chunk.asFloatBuffer());
                    } else {
                        part.copyTo(chunk);
                    }
                    writeAll(channel, chunk.clear());
                }
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static void writeAll(FileChannel channel, ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }

    /** Closes the array. */
    @Override
    public void close() {
        array.close();
    }
}
