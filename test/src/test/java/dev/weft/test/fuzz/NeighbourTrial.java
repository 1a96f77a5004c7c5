package dev.weft.test.fuzz;

import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.IntArray;
import dev.weft.IntView2;
import dev.weft.ShortArray;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Launches one of the {@link NeighbourKernels} on rows of several lengths, and slices that are misaligned or overlap. */
final class NeighbourTrial {
    private static final int ROUNDS = 8;

    /** More than a group of the usual width runs. */
    private static final int MOST_ITEMS = 1200;

    private NeighbourTrial() {}

    static Outcome run(RandomKernel kernel, Launcher launcher) {
        Dice dice = new Dice(~kernel.seed());
        return new Outcome.Steps(IntStream.range(0, ROUNDS)
                .mapToObj(_ -> round(kernel, launcher, dice))
                .toList());
    }

    private static String round(RandomKernel kernel, Launcher launcher, Dice dice) {
        int rows = kernel.size().stream().reduce(1L, (a, b) -> a * b).intValue();
        int width = dice.between(1, dice.oneIn(3) ? MOST_ITEMS / rows : 40);
        int items = width * rows;
        List<Long> size = new ArrayList<>(List.of((long) width));
        size.addAll(kernel.size());

        int[] places = IntStream.range(0, items).map(i -> (i + 5) % items).toArray();
        if (NeighbourKernels.isChecked(kernel.seed()) && dice.oneIn(3)) {
            places[dice.between(0, items - 1)] = dice.pick(List.of(-1, items));
        }
        int[] links = IntStream.generate(() -> dice.oneIn(3) ? Integer.MIN_VALUE : dice.between(0, items - 1))
                .limit(items)
                .toArray();
        int n = dice.oneIn(3) ? 0 : dice.between(1, width);
        int first = dice.between(0, 3);
        int second = dice.oneIn(3) ? first + items : first;
        int length = 2 * items + 4;

        Device device = launcher.device();
        Values values = new Values(dice);
        try (IntArray placed = IntArray.of(device, places);
                IntArray linked = IntArray.of(device, links);
                IntArray ints = (IntArray) Buffer.INTS.upload(device, values, length);
                ShortArray shorts = (ShortArray) Buffer.SHORTS.upload(device, values, length);
                DeviceArray out = NeighbourKernels.output(kernel.seed()).upload(device, values, length)) {
            IntView2 view = ints.slice(0, 2L * items).view(width, 2L * rows).transposed();
            List<Object> arguments = List.of(
                    n,
                    placed,
                    linked,
                    ints.slice(first, first + items),
                    shorts.slice(shorts.length() - n, shorts.length()),
                    view.slice(0, 1, 2L * rows, 2),
                    Buffer.slice(out, first, first + items),
                    Buffer.slice(out, second, second + items));
            return size + " "
                    + launcher.launch(size, arguments)
                            .map(Object::toString)
                            .orElseGet(() -> Buffer.download(out).toString());
        }
    }
}
