package dev.weft.examples.llama;

import dev.weft.BF16;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;

/** Writes models that know nothing, for tests and timing. Their weights lose nothing as bfloat16s. */
public final class RandomCheckpoint {
    private RandomCheckpoint() {}

    public static void write(Path path, Shape shape, long seed) throws IOException {
        var random = new SplittableRandom(seed);
        try (OutputStream out = Files.newOutputStream(path)) {
            byte[] header = new byte[Checkpoint.HEADER_BYTES];
            littleEndian(header)
                    .putInt(shape.width())
                    .putInt(shape.hidden())
                    .putInt(shape.layers())
                    .putInt(shape.heads())
                    .putInt(shape.keyHeads())
                    .putInt(shape.tied() ? shape.vocabulary() : -shape.vocabulary())
                    .putInt(shape.context());
            out.write(header);
            for (Tensor tensor : Tensor.values()) {
                // Gains are near 1, and a matrix keeps the size of what it multiplies.
                boolean gain = tensor.rows(shape) == 1;
                float middle = gain ? 1 : 0;
                float spread = gain ? 0.5f : (float) Math.sqrt(3.0 / tensor.columns(shape));
                byte[] bytes = new byte[Float.BYTES * tensor.columns(shape)];
                for (long done = 0; done < tensor.bytes(shape); done += bytes.length) {
                    ByteBuffer row = littleEndian(bytes);
                    while (row.hasRemaining()) {
                        row.putFloat(BF16.of(middle + random.nextFloat(-spread, spread))
                                .floatValue());
                    }
                    out.write(bytes);
                }
            }
        }
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
