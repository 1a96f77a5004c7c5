package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Device code spells out conversions and casts that format 1 did not. */
class StoredConversionsTest {
    private static final String LIBRARY = """
            import dev.weft.*;
            @DeviceCode final class Lib {
                enum E { A }
                record R(int v) {}
                static double all(boolean c, int i, float f, Object o, E e) {
                    double d = c ? i : f;
                    Integer box = (Short) o + ((R) o).v();
                    return d + switch (e) { case A -> box; };
                }
                static double some(boolean c, int i, float f, E e) {
                    Object box = i;
                    return switch (e) { case A -> c ? (Integer) box : f; };
                }
            }
            """;

    @TempDir
    Path folder;

    /** The fingerprint is the one that 0.1.0 wrote, and that kernels compiled by it look for. */
    @Test
    void theyLeaveOldFingerprintsAlone() {
        String stored = Build.read(library().resolve("META-INF/weft/Lib.weft"));
        assertTrue(stored.contains("1a9227fca19366ddfaa277d0 all("), stored);
    }

    @Test
    void theyAreReadBack() throws Exception {
        Build caller = new Build(folder.resolve("caller"))
                .library(library())
                .members("""
                        @Kernel static void k(WorkItem it, boolean c, DoubleArray x) {
                            x.set(0, Lib.some(c, 16777217, 1, Lib.E.A));
                        }
                        public static double run() {
                            try (Device device = Device.open("cpu")) {
                                DoubleArray x = DoubleArray.allocate(device, 1);
                                KKernels.k(device, Range.of(1), true, x);
                                return x.get(0);
                            }
                        }""")
                .succeeds();
        assertEquals(16777217.0, caller.call("K", "run"));
    }

    private Path library() {
        return new Build(folder.resolve("library"))
                .source("Lib.java", LIBRARY)
                .succeeds()
                .output();
    }
}
