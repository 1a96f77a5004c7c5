package dev.weft.examples.llama;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** A model in the format of llama2.c: seven little-endian ints for its shape, and then its weights as floats. */
public final class Checkpoint {
    static final int HEADER_BYTES = 7 * Integer.BYTES;
    static final ValueLayout.OfFloat FLOAT = ValueLayout.JAVA_FLOAT.withOrder(ByteOrder.LITTLE_ENDIAN);

    /** What starts the later versions of the format, which have other layouts. */
    private static final int VERSIONED = 0x616B3432;

    private final Shape shape;
    private final MemorySegment file;
    private final Map<Tensor, Long> starts;

    private Checkpoint(Shape shape, MemorySegment file, Map<Tensor, Long> starts) {
        this.shape = shape;
        this.file = file;
        this.starts = starts;
    }

    /**
     * Maps a file into memory.
     *
     * @throws IOException if it cannot be read or is no checkpoint, with the reason
     */
    public static Checkpoint read(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            MemorySegment file = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto());
            Shape shape = shape(file);
            Map<Tensor, Long> starts = new EnumMap<>(Tensor.class);
            long end = HEADER_BYTES;
            for (Tensor tensor : Tensor.values()) {
                starts.put(tensor, end);
                end = Math.addExact(end, tensor.bytes(shape));
            }
            if (end != file.byteSize()) {
                throw new IllegalArgumentException(
                        "it has " + file.byteSize() + " bytes, but " + shape + " needs " + end);
            }
            return new Checkpoint(shape, file, starts);
        } catch (IllegalArgumentException e) {
            throw new IOException(path + " is no llama2.c checkpoint: " + e.getMessage(), e);
        } catch (ArithmeticException e) {
            throw new IOException(path + " is no llama2.c checkpoint: no file could hold its shape", e);
        }
    }

    private static Shape shape(MemorySegment file) {
        if (file.byteSize() < HEADER_BYTES) {
            throw new IllegalArgumentException("it ends within the header, after " + file.byteSize() + " bytes");
        }
        int[] header = file.asSlice(0, HEADER_BYTES).toArray(ValueLayout.JAVA_INT.withOrder(ByteOrder.LITTLE_ENDIAN));
        if (header[0] == VERSIONED) {
            throw new IllegalArgumentException("it is in version " + header[1] + " of the format; export version 0");
        }
        // The vocabulary's sign says whether the file ends with a classifier.
        return new Shape(
                header[0], header[1], header[2], header[3], header[4], Math.abs(header[5]), header[6], header[5] > 0);
    }

    public Shape shape() {
        return shape;
    }

    float[] row(Tensor tensor, int layer, int row) {
        Tensor stored = tensor == Tensor.CLASSIFIER && shape.tied() ? Tensor.EMBEDDING : tensor;
        long bytes = (long) Float.BYTES * stored.columns(shape);
        long before = (long) layer * stored.rows(shape) + row;
        return file.asSlice(Objects.requireNonNull(starts.get(stored)) + before * bytes, bytes)
                .toArray(FLOAT);
    }
}
