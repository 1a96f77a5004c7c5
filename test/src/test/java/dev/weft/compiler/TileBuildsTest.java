package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.backend.levelzero.aot.AheadOfTime;
import dev.weft.internal.kernel.StoredKernel;
import dev.weft.test.spirv.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a build stores of a tile kernel, as the plugin's goals read it. */
class TileBuildsTest {
    @TempDir
    Path folder;

    private Build product(String view) {
        return new Build(folder)
                .members(
                        "@Kernel static void k(TileItem it, " + view + " a, FloatView2 c) {"
                                + " it.store(c, 0, 0, it.full(64, 16, 0).mma(it.load(a, 0, 0, 64, 16), it.load(a, 0, 0, 16, 16))); }");
    }

    private static List<String> codeOf(Build build) throws IOException {
        return StoredKernel.allIn(build.succeeds().output()).stream()
                .filter(kernel -> !kernel.hasRoutes())
                .map(kernel -> kernel.route() + " " + kernel.files().keySet())
                .toList();
    }

    @Test
    void eachRouteHasCodeForItsOwnTargets() throws IOException {
        assertEquals(
                List.of(
                        "DPAS [spir-v]",
                        "DPAS [spir-v]",
                        "LOOPS [lanes, opencl-c, ptx, spir-v]",
                        "MMA_SYNC [ptx]",
                        "WGMMA [ptx]"),
                codeOf(product("HalfView2")));
    }

    @Test
    void factorsOfFloatsHaveOnlyLoops() throws IOException {
        assertEquals(List.of("LOOPS [lanes, opencl-c, ptx, spir-v]"), codeOf(product("FloatView2")));
    }

    @Test
    void theLoopsAreBuiltAheadOfTime() throws IOException {
        Tool.OCLOC.run(folder, "--help");
        assertEquals(
                "Ahead-of-time binaries are up to date; 1 had to be built.",
                AheadOfTime.run(
                        product("HalfView2").succeeds().output(),
                        List.of("--", Tool.OCLOC.command(), "-device", "pvc")));
    }
}
