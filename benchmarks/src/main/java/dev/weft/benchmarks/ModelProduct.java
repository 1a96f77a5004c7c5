package dev.weft.benchmarks;

import dev.weft.BFloat16View2;
import dev.weft.Device;
import dev.weft.algorithms.Algorithms;
import java.util.List;

/** {@link Algorithms#matmul} of bfloat16s, in the shapes of language models. */
record ModelProduct(Layer layer) implements TileProblem {
    private static final List<Layer> LAYERS = List.of(
            // Long prompts.
            new Layer(4096, 6144, 4096),
            new Layer(4096, 14_336, 4096),
            new Layer(4096, 4096, 14_336),
            new Layer(2048, 10_240, 8192),
            new Layer(8192, 3072, 768),
            // A short prompt, and batches that decode.
            new Layer(512, 4096, 4096),
            new Layer(128, 14_336, 4096),
            new Layer(16, 4096, 14_336),
            new Layer(8, 32_000, 4096),
            // Ragged.
            new Layer(1000, 11_008, 4096),
            new Layer(777, 3584, 18_944),
            new Layer(1023, 50_257, 768));

    static List<Problem> all(Sizes sizes) {
        return LAYERS.stream()
                .<Problem>map(layer -> new ModelProduct(layer.at(sizes)))
                .toList();
    }

    @Override
    public Work work() {
        return layer.work();
    }

    @Override
    public Expected expected() {
        return Expected.within(TOLERANCE, layer.product(layer.x(), layer.weights()));
    }

    @Override
    public List<Contender> onWeft(Device device) {
        BFloat16View2 a = layer.x(device);
        BFloat16View2 b = layer.weights(device).transposed();
        BFloat16View2 c = layer.y(device);
        String name = "matmul, " + layer.shape() + ", " + libraryRoute(device);
        return List.of(Contender.weft(name, device, () -> Algorithms.matmul(a, b, c), Output.of(c.array())));
    }
}
