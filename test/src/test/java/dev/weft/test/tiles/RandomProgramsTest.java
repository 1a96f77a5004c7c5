package dev.weft.test.tiles;

import static dev.weft.test.DeviceAssertions.assertMatchesReference;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.FloatArray;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.LaunchPlan;
import dev.weft.TileRoute;
import dev.weft.test.DeviceTest;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;

/** Random tile programs against {@code reference}. {@code -Dweft.test.seed} and {@code -Dweft.test.tilePrograms} give others. */
class RandomProgramsTest {
    private static final long SEED = Long.getLong("weft.test.seed", 0);
    private static final int ROWS = RandomProgram.MOST_STORES * RandomProgram.LONGEST_SIDE;
    private static final int COLUMNS = 120;

    @DeviceTest
    void agreeOnEveryRoute(Device device, @TempDir Path folder) throws Exception {
        String id = device.info().id();
        assumeFalse(id.equals("reference"), "it is what the others are compared with");
        // Other drivers take seconds to build each, and have little that cpu lacks.
        int count = Integer.getInteger("weft.test.tilePrograms", id.startsWith("cuda") ? 12 : id.equals("cpu") ? 8 : 2);
        String targets = id.equals("cpu") ? "java" : id.startsWith("cuda") ? "ptx" : "opencl-c,spir-v";
        List<String> arguments = new ArrayList<>(List.of(
                "-proc:full",
                "-Aweft.verify",
                "-Aweft.targets=" + targets,
                "-d",
                folder.toString(),
                "-cp",
                System.getProperty("java.class.path")));
        for (long seed = SEED; seed < SEED + count; seed++) {
            arguments.add(
                    Files.writeString(folder.resolve("T" + seed + ".java"), RandomProgram.source("T" + seed, seed))
                            .toString());
        }
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)));
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            Routes.each(device, (routed, route) -> {
                Set<TileRoute> taken = new HashSet<>();
                assertAll(LongStream.range(SEED, SEED + count)
                        .mapToObj(seed -> () -> assertAll(
                                RandomProgram.source("T" + seed, seed),
                                () -> assertMatchesReference(routed, on -> run(loader, seed, on, taken)))));
                assertTrue(taken.contains(route), () -> "no program took " + route);
            });
        }
    }

    private static List<DeviceArray> run(ClassLoader loader, long seed, Device on, Set<TileRoute> taken) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Lie> lies = List.of(Lie.values());
        Supplier<Lie> lie = () -> lies.get(random.nextInt(random.nextBoolean() ? 2 : lies.size()));
        FloatArray wide = FloatArray.allocate(on, 4 * ROWS * COLUMNS);
        HalfArray narrow = HalfArray.allocate(on, 4 * ROWS * COLUMNS);
        Object[] arguments = {
            on,
            lie.get().halves(on, seed, 141, 131),
            lie.get().bfloat16s(on, seed + 1, 101, 149),
            lie.get().bytes(on, seed + 2, 107, 113),
            lie.get().floats(on, seed + 3, 103, 109),
            IntArray.of(on, random.ints(RandomProgram.LONGEST_SIDE, -8, 9).toArray()),
            random.nextInt(10, 70),
            wide.view(4, ROWS, COLUMNS),
            narrow.view(4, ROWS, COLUMNS)
        };
        LaunchPlan plan =
                (LaunchPlan) assertDoesNotThrow(() -> launcher(loader, seed).invoke(null, arguments));
        taken.add(plan.tileRoute().orElseThrow());
        return List.of(wide, narrow);
    }

    private static Method launcher(ClassLoader loader, long seed) throws ClassNotFoundException {
        return Stream.of(loader.loadClass("T" + seed).getMethods())
                .filter(method -> method.getName().equals("launch"))
                .findAny()
                .orElseThrow();
    }
}
