package dev.weft.benchmarks;

import dev.weft.Device;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/**
 * One kernel in a race.
 *
 * @param loose whether it may fuse and approximate floating-point operations, which Java does not
 * @param usesLanes whether it runs on {@code cpu} with vectors, which take the JIT seconds to compile
 * @param batch makes so many launches and one wait, and returns the seconds that they took
 */
public record Contender(
        String name, boolean loose, boolean usesLanes, IntToDoubleFunction batch, List<Output> outputs) {

    public Contender(String name, boolean loose, IntToDoubleFunction batch, List<Output> outputs) {
        this(name, loose, false, batch, outputs);
    }

    public static Contender weft(String name, Device device, Runnable launch, Output... outputs) {
        boolean usesLanes = device.info().id().equals("cpu")
                && ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent();
        return new Contender(name, false, usesLanes, of(name, launch, device::synchronize).batch, List.of(outputs));
    }

    /** Timed by the host's clock, so the cost of launching counts. */
    public static Contender of(String name, Runnable launch, Runnable finish, Output... outputs) {
        IntToDoubleFunction batch = launches -> Duel.seconds(() -> {
            for (int i = 0; i < launches; i++) {
                launch.run();
            }
            finish.run();
        });
        return new Contender(name, false, batch, List.of(outputs));
    }

    Contender named(String other) {
        return new Contender(other, loose, usesLanes, batch, outputs);
    }

    public Contender loosely() {
        return new Contender(name, true, usesLanes, batch, outputs);
    }

    public double secondsPerLaunch(int launches) {
        return batch.applyAsDouble(launches) / launches;
    }
}
