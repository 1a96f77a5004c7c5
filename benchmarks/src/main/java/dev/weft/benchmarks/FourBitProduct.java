package dev.weft.benchmarks;

import dev.weft.BFloat16Tile;
import dev.weft.BFloat16View2;
import dev.weft.ByteArray;
import dev.weft.ByteView2;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatTile;
import dev.weft.FloatView2;
import dev.weft.IntTile;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.TileItem;
import dev.weft.TileRoute;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A product whose weights have four bits, and a scale for each block of a row. A block's first half is in its bytes' low
 * bits, and its second half in their high bits.
 */
record FourBitProduct(Layer layer) implements TileProblem {
    private static final int BLOCK = 128;
    private static final int HALF = BLOCK / 2;

    static List<Problem> all(Sizes sizes) {
        return IntStream.of(128, 2048)
                .mapToObj(tokens -> new Layer(tokens, 14_336, 4096).at(sizes))
                .<Problem>map(layer -> new FourBitProduct(
                        new Layer(layer.tokens(), layer.outputs(), BLOCK * Math.max(layer.inputs() / BLOCK, 2))))
                .toList();
    }

    /** It works out the transpose, since tensor cores take only the left factor from registers. */
    @Kernel
    static void product(TileItem it, BFloat16View2 x, ByteView2 packed, FloatView2 scales, BFloat16View2 y) {
        int side = TileShapes.rows(it.route());
        long token = (long) it.groupX() * side;
        long output = (long) it.groupY() * side;
        FloatTile sum = it.full(side, side, 0);
        for (long block = 0; block < scales.extent(1); block++) {
            IntTile bytes = it.load(packed, output, block * HALF, side, HALF).toInt();
            FloatTile scale = it.load(scales, output, block, side, 1);
            sum = sum.mma(unpacked(bytes, 0, scale), it.load(x.transposed(), block * BLOCK, token, HALF, side));
            sum = sum.mma(unpacked(bytes, 4, scale), it.load(x.transposed(), block * BLOCK + HALF, token, HALF, side));
        }
        it.store(y.transposed(), output, token, sum);
    }

    private static BFloat16Tile unpacked(IntTile bytes, int shift, FloatTile scale) {
        return bytes.map(bits -> ((bits >> shift) & 15) - 8)
                .toFloat()
                .zip(scale, (weight, by) -> weight * by)
                .toBFloat16();
    }

    byte[] packed() {
        return RandomData.bytes(63, layer.outputs() * layer.inputs() / 2, Byte.MIN_VALUE, Byte.MAX_VALUE + 1);
    }

    float[] scales() {
        return RandomData.floats(64, layer.outputs() * layer.inputs() / BLOCK, 0.002f, 0.01f);
    }

    @Override
    public Work work() {
        return layer.work();
    }

    @Override
    public Expected expected() {
        byte[] packed = packed();
        float[] scales = scales();
        float[] weights = new float[2 * packed.length];
        for (int i = 0; i < weights.length; i++) {
            int bits = packed[i / BLOCK * HALF + i % HALF] >> (i % BLOCK < HALF ? 0 : 4);
            weights[i] = Element.fromBFloat16(Element.toBFloat16(((bits & 15) - 8) * scales[i / BLOCK]));
        }
        return Expected.within(TOLERANCE, layer.product(layer.x(), weights));
    }

    @Override
    public List<Contender> onWeft(Device device) {
        BFloat16View2 x = layer.x(device);
        ByteView2 packed = ByteArray.of(device, packed()).view(layer.outputs(), layer.inputs() / 2);
        FloatView2 scales = FloatArray.of(device, scales()).view(layer.outputs(), layer.inputs() / BLOCK);
        BFloat16View2 y = layer.y(device);
        TileRoute route = TileProblem.route(FourBitProductKernels.productPlan(device));
        int side = TileShapes.rows(route);
        Range range = Range.ofGroups(Math.ceilDiv(layer.tokens(), side), Math.ceilDiv(layer.outputs(), side));
        return List.of(Contender.weft(
                "product with 4-bit weights, " + layer.shape() + ", " + route,
                device,
                () -> FourBitProductKernels.product(device, range, x, packed, scales, y),
                Output.of(y.array())));
    }
}
