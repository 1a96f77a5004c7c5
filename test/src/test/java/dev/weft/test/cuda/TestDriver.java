package dev.weft.test.cuda;

import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.internal.driver.Downcall;
import dev.weft.test.levelzero.Needed;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A copy of the test driver with a state of its own, so that one test's lost context harms no other. */
final class TestDriver extends DriverCalls {
    private static final SymbolLookup LIBC = Linker.nativeLinker().defaultLookup();
    private static final Path BUILT = Path.of(System.getenv().getOrDefault("LD_LIBRARY_PATH", ""), "libcuda.so.1");

    final DeviceOptions options;

    /** The variables are those that the driver reads as it starts, each followed by its value. */
    TestDriver(Path folder, String... variables) throws IOException {
        require();
        Path copy =
                Files.copy(BUILT, Files.createTempDirectory(folder, "driver").resolve("libcuda.so.1"));
        super(copy.toString());
        options = DeviceOptions.defaults().with("WEFT_CUDA_DRIVER", copy.toString());
        try (Arena arena = Arena.ofConfined()) {
            long[] texts = Stream.of(variables)
                    .mapToLong(text -> arena.allocateFrom(text).address())
                    .toArray();
            for (int i = 0; i < texts.length; i += 2) {
                Downcall.call(LIBC.findOrThrow("setenv"), texts[i], texts[i + 1], 1);
            }
            try {
                Device.list(options);
            } finally {
                for (int i = 0; i < texts.length; i += 2) {
                    Downcall.call(LIBC.findOrThrow("unsetenv"), texts[i], 0, 0);
                }
            }
        }
    }

    static void require() {
        Needed.driver("cuda", Files.exists(BUILT), "The CUDA test driver is not built");
    }

    Device open() {
        return Device.open("cuda:0", options);
    }
}
