package dev.weft.test.tiles;

import static dev.weft.test.cuda.CudaTools.NVDISASM;
import static dev.weft.test.cuda.CudaTools.PTXAS;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.BFloat16View2;
import dev.weft.FloatTile;
import dev.weft.FloatView2;
import dev.weft.HalfTile;
import dev.weft.HalfView2;
import dev.weft.Kernel;
import dev.weft.TileItem;
import dev.weft.TileRoute;
import dev.weft.backend.common.spirv.SpirvCode;
import dev.weft.backend.common.spirv.SpirvFeature;
import dev.weft.backend.common.spirv.SpirvModule;
import dev.weft.test.spirv.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the vendors' own compilers make of tile kernels. It needs no GPU. */
class MachineCodeTest {
    @TempDir
    Path folder;

    @Kernel
    static void product(TileItem it, BFloat16View2 a, BFloat16View2 b, BFloat16View2 c) {
        int rows = it.route() == TileRoute.WGMMA || it.route() == TileRoute.MMA_SYNC ? 128 : 32;
        int columns = it.route() == TileRoute.WGMMA ? 256 : rows;
        long row = (long) it.groupY() * rows;
        long column = (long) it.groupX() * columns;
        FloatTile sum = it.full(rows, columns, 0);
        for (long k = 0; k < a.extent(1); k += 64) {
            sum = sum.mma(it.load(a, row, k, rows, 64), it.load(b, k, column, 64, columns));
        }
        it.store(c, row, column, sum);
    }

    /** One product feeds another, through the registers. */
    @Kernel
    static void perceptron(TileItem it, HalfView2 x, HalfView2 up, HalfView2 down, FloatView2 y) {
        int rows = it.route() == TileRoute.WGMMA || it.route() == TileRoute.MMA_SYNC ? 128 : 32;
        HalfTile in = it.load(x, (long) it.groupX() * rows, 0, rows, 64);
        FloatTile sum = it.full(rows, 64, 0);
        for (long k = 0; k < up.extent(0); k += 64) {
            FloatTile hidden =
                    it.full(rows, 64, 0).mma(in, it.load(up, k, 0, 64, 64).transposed());
            sum = sum.mma(hidden.map(value -> Math.max(value, 0)).toHalf(), it.load(down, k, 0, 64, 64));
        }
        it.store(y, (long) it.groupX() * rows, 0, sum);
    }

    /** The sums and the biases nearly fill the registers, which leaves few for addresses. */
    @Kernel
    static void biased(TileItem it, BFloat16View2 a, BFloat16View2 b, FloatView2 bias, BFloat16View2 c) {
        int rows = it.route() == TileRoute.WGMMA ? 128 : 16;
        long column = it.groupX() * 2L * rows;
        FloatTile sum = it.full(rows, 2 * rows, 0);
        for (long k = 0; k < a.extent(1); k += 64) {
            sum = sum.mma(it.load(a, 0, k, rows, 64), it.load(b, k, column, 64, 2 * rows));
        }
        it.store(c, 0, column, sum.zip(it.load(bias, 0, column, 1, 2 * rows), Float::sum));
    }

    private static Path stored(Class<?> owner) {
        return assertDoesNotThrow(() ->
                Path.of(owner.getResource("/META-INF/weft/" + owner.getName()).toURI()));
    }

    private static String stored(String kernel, String ending) {
        return stored(MachineCodeTest.class).resolve(kernel + "_" + ending).toString();
    }

    @ParameterizedTest
    @CsvSource({
        "product_0, wgmma, sm_90a, HGMMA",
        "perceptron_1, wgmma, sm_90a, HGMMA",
        "biased_2, wgmma, sm_90a, HGMMA",
        "product_0, mmasync, sm_80, HMMA",
        "perceptron_1, mmasync, sm_90, HMMA"
    })
    void nvidiasAssemblerNeitherSpillsNorSerialises(String kernel, String route, String gpu, String instruction) {
        String log = PTXAS.run(folder, "-v", "-arch=" + gpu, "-o", "kernel.cubin", stored(kernel, route + ".ptx"));
        assertTrue(log.contains(" 0 bytes spill stores"), log);
        assertFalse(log.matches("(?s).*(C75\\d\\d|[1-9]\\d* bytes (spill|stack)).*"), log);
        assertTrue(NVDISASM.run(folder, "kernel.cubin").contains(instruction));
    }

    @Test
    void factorsAreLoadedIntoTheRegistersThatProductsTake() {
        PTXAS.run(folder, "-arch=sm_80", "-o", "kernel.cubin", stored("product_0", "mmasync.ptx"));
        String code = NVDISASM.run(folder, "kernel.cubin");
        String products = code.substring(code.indexOf("HMMA"), code.lastIndexOf("HMMA"));
        long moves = products.lines().filter(line -> line.contains("MOV")).count();
        assertTrue(
                4 * moves
                        < products.lines().filter(line -> line.contains("HMMA")).count(),
                moves + " moves");
    }

    @Test
    void groupsThatShareTheirLoadsAssembleAsClusters() throws IOException {
        String ptx = Files.readString(Path.of(stored("product_0", "wgmma.ptx")));
        Files.writeString(
                folder.resolve("paired.ptx"),
                ptx.replace("/*WEFT_CLUSTER*/", ".explicitcluster .reqnctapercluster 1, 2, 1")
                        .replace("/*WEFT_PAIRED*/0", "1"));
        String log = PTXAS.run(folder, "-v", "-arch=sm_90a", "-o", "kernel.cubin", "paired.ptx");
        assertFalse(log.matches("(?s).*(C75\\d\\d|[1-9]\\d* bytes (spill|stack)).*"), log);
        assertTrue(NVDISASM.run(folder, "kernel.cubin").contains("MULTICAST"));
    }

    @Test
    void aLoopsOtherLoadsGoThroughThePipelineToo() throws IOException {
        String ptx = Files.readString(stored(ProductsTest.class).resolve("mapped_4_wgmma.ptx"));
        assertTrue(ptx.contains("cp.async.bulk.tensor") && ptx.contains("ld.shared.s8"));
    }

    @ParameterizedTest
    @CsvSource({"acm-g10, 8", "pvc, 16"})
    void intelsCompilerUsesTheMatrixUnits(String gpu, int lanes) throws IOException {
        SpirvModule module =
                SpirvModule.read(Files.readAllBytes(Path.of(stored("product_0", "dpas" + lanes + ".spv"))));
        Files.write(
                folder.resolve("kernel.spv"),
                SpirvCode.prepare(
                        module,
                        module.signatures().getFirst().name(),
                        2,
                        OptionalInt.of(lanes),
                        EnumSet.allOf(SpirvFeature.class)));
        String log = Tool.OCLOC.run(
                folder,
                Map.of("IGC_ShaderDumpEnable", "1", "IGC_DumpToCustomDir", folder.toString()),
                "-file",
                "kernel.spv",
                "-spirv_input",
                "-device",
                gpu);
        assertFalse(log.contains("spill"), log);
        try (Stream<Path> files = Files.list(folder)) {
            assertTrue(
                    files.filter(file -> file.toString().endsWith(".asm"))
                            .anyMatch(file -> assertDoesNotThrow(() -> Files.readString(file))
                                    .contains(" dpas.")),
                    log);
        }
    }

    @Test
    void everyModuleIsValid() throws IOException {
        for (Class<?> owner : List.of(ProductsTest.class, OperationsTest.class)) {
            try (Stream<Path> files = Files.list(stored(owner))) {
                List<Path> modules =
                        files.filter(file -> file.toString().endsWith(".spv")).toList();
                assertFalse(modules.isEmpty());
                modules.forEach(module ->
                        assertEquals("", Tool.VALIDATOR.run(folder, "--target-env", "spv1.0", module.toString())));
            }
        }
    }
}
