package dev.weft.examples.llama;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.BF16;
import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.F32;
import dev.weft.TileRoute;
import dev.weft.test.DeviceTest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Models of seeded weights, against plain Java. */
class LlamaTest {
    /** Heads share their keys, and neither the hidden width nor the vocabulary is whole runs. */
    private static final Shape RAGGED = new Shape(48, 21, 2, 6, 2, 29, 6, false);

    @TempDir
    Path folder;

    private Checkpoint random(Shape shape) throws IOException {
        Path file = folder.resolve("model.bin");
        RandomCheckpoint.write(file, shape, 5);
        return Checkpoint.read(file);
    }

    private static int[] text(Shape shape, int length) {
        return new Random(3).ints(length, 0, shape.vocabulary()).toArray();
    }

    private static void assertPredicts(Llama<?> llama, Checkpoint checkpoint, int[] text, int known, float tolerance) {
        int predicted = llama.predict(Arrays.copyOfRange(text, known, text.length));
        float[] logits = llama.logits();
        assertArrayEquals(PlainLlama.logits(checkpoint, text), logits, tolerance);
        assertTrue(IntStream.range(0, logits.length).allMatch(token -> logits[token] <= logits[predicted]));
    }

    @DeviceTest
    void floatsGivePlainJavasLogits(Device device) throws IOException {
        Checkpoint checkpoint = random(RAGGED);
        try (Llama<F32> llama = new Llama<>(device, new F32(0), checkpoint)) {
            assertPredicts(llama, checkpoint, text(RAGGED, 2), 0, 1e-5f);
            assertPredicts(llama, checkpoint, text(RAGGED, 3), 2, 1e-5f);
        }
    }

    /** The weights are exact, but the cache rounds to eight bits. */
    @DeviceTest
    void bfloat16sGivePlainJavasLogits(Device device) throws IOException {
        Checkpoint checkpoint = random(RAGGED);
        try (Llama<BF16> llama = new Llama<>(device, BF16.of(0), checkpoint)) {
            assertPredicts(llama, checkpoint, text(RAGGED, 3), 0, 0.02f);
        }
    }

    /** The second batch attends to what the first, and a single token, left in the cache. */
    @DeviceTest
    void bfloat16sReadAPromptInBatches(Device device) throws IOException {
        assumeTrue(device.info().isGpu() || device.info().id().equals("cpu"), "other drivers are slow to build tiles");
        Shape shape = new Shape(48, 21, 3, 6, 2, 29, 70, false);
        Checkpoint checkpoint = random(shape);
        DeviceOptions best = DeviceOptions.fromEnvironment().withTileRoute(TileRoute.WGMMA);
        try (Device routed = Device.open(device.info().id(), best);
                Llama<BF16> llama = new Llama<>(routed, BF16.of(0), checkpoint)) {
            assertPredicts(llama, checkpoint, text(shape, 20), 0, 0.02f);
            assertPredicts(llama, checkpoint, text(shape, 70), 20, 0.02f);
        }
    }

    @Test
    void aPromptMayHaveSeveralBatches() throws IOException {
        Shape shape = new Shape(8, 8, 2, 1, 1, 9, PromptReader.MOST_TOKENS + 40, true);
        Checkpoint checkpoint = random(shape);
        try (Device device = Device.open("cpu");
                Llama<BF16> llama = new Llama<>(device, BF16.of(0), checkpoint)) {
            assertPredicts(llama, checkpoint, text(shape, shape.context()), 0, 0.02f);
        }
    }

    /** The heads' three runs do not divide a group. */
    @DeviceTest
    void aTextMayHaveSeveralStretches(Device device) throws IOException {
        assumeFalse(device.info().id().equals("reference"), "it is too slow for so many tokens");
        Shape shape = new Shape(24, 8, 1, 1, 1, 50, 3 * Attention.GROUP, true);
        Checkpoint checkpoint = random(shape);
        try (Llama<F32> llama = new Llama<>(device, new F32(0), checkpoint)) {
            assertPredicts(llama, checkpoint, text(shape, Attention.GROUP), 0, 1e-5f);
            assertPredicts(llama, checkpoint, text(shape, Attention.GROUP + 1), Attention.GROUP, 1e-5f);
            assertPredicts(llama, checkpoint, text(shape, Attention.GROUP + 9), Attention.GROUP + 1, 1e-5f);
        }
    }

    @DeviceTest
    void aRowMayHaveMoreRunsThanAGroupHasItems(Device device) throws IOException {
        assumeFalse(device.info().id().equals("reference"), "it is too slow for so many rows");
        Shape shape = new Shape(8, Band.GROUP * Runs.LENGTH + 50, 1, 1, 1, 9, 2, true);
        Checkpoint checkpoint = random(shape);
        try (Llama<F32> llama = new Llama<>(device, new F32(0), checkpoint)) {
            assertPredicts(llama, checkpoint, text(shape, 1), 0, 1e-5f);
        }
    }

    @Test
    void generationFollowsTheLikeliestTokensUntilTheContextIsFull() throws IOException {
        Checkpoint checkpoint = random(RAGGED);
        try (Device device = Device.open("cpu");
                Llama<F32> llama = new Llama<>(device, new F32(0), checkpoint)) {
            llama.predict(text(RAGGED, 5));
            llama.reset();
            int[] text =
                    IntStream.concat(IntStream.of(4, 7), llama.generate(4, 7)).toArray();
            assertEquals(RAGGED.context() + 1, text.length);
            for (int length = 2; length < text.length; length++) {
                float[] logits = PlainLlama.logits(checkpoint, Arrays.copyOf(text, length));
                float chosen = logits[text[length]];
                assertTrue(IntStream.range(0, logits.length).allMatch(token -> logits[token] <= chosen));
            }
            assertRefused("0 of the context's 6 places are left", () -> llama.predict(1));
            llama.reset();
            assertRefused("There are 0 tokens", llama::predict);
            assertRefused("Token 29 is not in a vocabulary of 29", () -> llama.predict(3, 29));
            assertPredicts(llama, checkpoint, text(RAGGED, 6), 0, 1e-5f);
        }
    }

    @Test
    void aStoryIsItsPromptAndThenItsTokens() throws IOException {
        Shape shape = new Shape(8, 8, 1, 1, 1, TokenizerTest.PIECES.size(), 12, false);
        Tokenizer tokenizer = Tokenizer.read(TokenizerTest.write(folder), shape.vocabulary());
        var story = new ByteArrayOutputStream();
        var expected = new ByteArrayOutputStream();
        try (Device device = Device.open("cpu");
                Llama<F32> llama = new Llama<>(device, new F32(0), random(shape))) {
            Story.tell(llama, tokenizer, "ab c", new PrintStream(story, true, StandardCharsets.UTF_8));
            llama.reset();
            expected.writeBytes("ab c".getBytes(StandardCharsets.UTF_8));
            llama.generate(tokenizer.encode("ab c"))
                    .takeWhile(token -> !Tokenizer.isBoundary(token))
                    .forEach(token -> expected.writeBytes(tokenizer.decode(0, token)));
        }
        assertTrue(story.size() > 4, "the model adds nothing to the prompt");
        assertArrayEquals(expected.toByteArray(), story.toByteArray());
    }

    private static void assertRefused(String reason, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(reason), message);
    }
}
