package dev.weft.test.fuzz;

import dev.weft.DeviceArray;
import java.util.ArrayList;
import java.util.List;

/** Launches one of the {@link ElementwiseKernels} on two slices of each of four arrays, and takes down all of those. */
final class ElementwiseTrial {
    private static final int ROUNDS = 12;
    private static final List<Integer> SIZES = List.of(1, 2, 3, 4, 5, 8, 18, 67, 128, 201);

    private ElementwiseTrial() {}

    static Outcome run(RandomKernel kernel, Launcher launcher) {
        Dice dice = new Dice(~kernel.seed());
        List<String> steps = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            steps.addAll(round(kernel, launcher, dice));
        }
        return new Outcome.Steps(steps);
    }

    private static List<String> round(RandomKernel kernel, Launcher launcher, Dice dice) {
        List<Long> size = new ArrayList<>(List.of((long) dice.pick(SIZES)));
        if (size.getFirst() < 20 && dice.oneIn(2)) {
            size.addAll(kernel.size());
        }
        int items = size.stream().reduce(1L, (a, b) -> a * b).intValue();
        boolean aligned = dice.oneIn(2);
        // Only the last item can fault.
        int least = dice.oneIn(6) ? items - 1 : items;
        Values values = new Values(dice);
        List<DeviceArray> arrays = ElementwiseKernels.TYPES.stream()
                .map(type -> type.upload(launcher.device(), values))
                .toList();
        List<Object> arguments = new ArrayList<>(List.of(0.75f));
        for (DeviceArray array : arrays) {
            int first = aligned ? 4 : dice.between(0, 4);
            // The same elements, or those that follow the first slice's items, where its spare length may reach.
            int second = dice.oneIn(3) ? first : first + (aligned ? Math.ceilDiv(items, 4) * 4 : items);
            arguments.add(Buffer.slice(array, first, first + least + (dice.oneIn(3) ? 5 : 0)));
            arguments.add(Buffer.slice(array, second, second + least + dice.between(0, 1)));
        }
        List<String> steps = launcher.launch(size, arguments)
                .map(fault -> List.of(fault.toString()))
                .orElseGet(() -> arrays.stream()
                        .map(array -> size + " " + Buffer.download(array))
                        .toList());
        arrays.forEach(DeviceArray::close);
        return steps;
    }
}
