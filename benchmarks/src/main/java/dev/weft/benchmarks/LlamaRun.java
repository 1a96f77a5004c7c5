package dev.weft.benchmarks;

import dev.weft.BF16;
import dev.weft.Device;
import dev.weft.F32;
import dev.weft.examples.llama.Checkpoint;
import dev.weft.examples.llama.Llama;
import dev.weft.examples.llama.PlainLlama;
import dev.weft.examples.llama.RandomCheckpoint;
import dev.weft.examples.llama.Shape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The examples' {@link Llama}, with random weights in bfloat16, on a random text that fills its context. */
final class LlamaRun implements Problem {
    private static final int MOST_TOKENS_IN_PLAIN_JAVA = 128;

    /** Whether it predicts a token, and waits for it, after each one. Otherwise the text is one prompt. */
    final boolean decodes;

    final Shape shape;
    final int[] text;

    /** Written when first needed, since it may have gigabytes. */
    private @Nullable Path file;

    LlamaRun(Sizes sizes, boolean decodes) {
        this.decodes = decodes;
        int tokens = decodes ? sizes.pick(3, 32, 128) : sizes.pick(3, 128, 2048);
        shape = switch (sizes) {
            case TINY -> new Shape(32, 24, 2, 4, 2, 40, tokens, true);
            case CPU -> new Shape(256, 1024, 4, 4, 2, 4096, tokens, true);
            case GPU -> new Shape(2048, 8192, 16, 32, 8, 128_256, tokens, true); // Llama 3.2 1B
        };
        text = RandomData.ints(37, tokens, 0, shape.vocabulary());
    }

    Path file() {
        try {
            if (file == null) {
                file = Files.createTempFile("weft-llama", ".bin");
                file.toFile().deleteOnExit();
                RandomCheckpoint.write(file, shape, 38);
            }
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Checkpoint checkpoint() {
        try {
            return Checkpoint.read(file());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Work work() {
        return new Work(text.length, "tokens/s");
    }

    /** The last logits. Weft rounds its cache and a prompt's products to bfloat16, and PyTorch every result. */
    @Override
    public Expected expected() {
        float[] logits =
                text.length <= MOST_TOKENS_IN_PLAIN_JAVA ? PlainLlama.logits(checkpoint(), text) : decodedInFloats();
        return Expected.within(0.02, logits).orLoosely(0.1);
    }

    /** Plain Java would take minutes over a long text. */
    private float[] decodedInFloats() {
        try (Device device = Device.open();
                Llama<F32> llama = new Llama<>(device, new F32(0), checkpoint())) {
            IntStream.of(text).forEach(llama::predict);
            return llama.logits();
        }
    }

    @Override
    public List<Contender> onWeft(Device device) {
        Llama<BF16> llama = new Llama<>(device, BF16.of(0), checkpoint());
        Runnable launch = () -> {
            llama.reset();
            if (decodes) {
                IntStream.of(text).forEach(llama::predict);
            } else {
                llama.predict(text);
            }
        };
        String name = decodes
                ? String.format(
                        Locale.ROOT,
                        "Llama, decoding, %.3g GB of random weights",
                        1e-9 * Short.BYTES * shape.weightsPerToken())
                : "Llama, a prompt of " + text.length + " tokens, random weights";
        return List.of(Contender.weft(
                name, device, launch, new Output(() -> {}, () -> MemorySegment.ofArray(llama.logits()))));
    }
}
