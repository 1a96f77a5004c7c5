package dev.weft.backend.levelzero.aot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.backend.KernelFacts;
import dev.weft.backend.common.spirv.SpirvCode;
import dev.weft.backend.common.spirv.SpirvFeature;
import dev.weft.backend.common.spirv.SpirvModule;
import dev.weft.internal.cache.DiskCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** The label and the binaries beside one file of SPIR-V, at build time. */
public record Binaries(Path spirv) {
    /** Negotiation picks the same sizes from these as from the 16 and 32 of the larger GPUs. */
    static final List<Integer> SIZES_OFFERED = List.of(8, 16, 32);

    /** What Intel's compiler takes for all of its GPUs. */
    private static final Set<SpirvFeature> FEATURES = Set.of(
            SpirvFeature.SUB_GROUPS, SpirvFeature.NO_WRAP, SpirvFeature.FLOAT_ADD, SpirvFeature.ROUNDED_DIVISION);

    /** Code for three axes is right for any launch. */
    private static final int RANK = 3;

    public List<Path> files() throws IOException {
        String prefix = beside(BinaryLabel.SUFFIX).getFileName().toString();
        try (Stream<Path> siblings = Files.list(spirv.toAbsolutePath().getParent())) {
            return siblings.filter(file -> file.getFileName().toString().startsWith(prefix))
                    .map(file -> spirv.resolveSibling(file.getFileName()))
                    .sorted()
                    .toList();
        }
    }

    /** Leaves just a binary for each build and size, and returns how many it had to build. */
    int update(KernelFacts kernel, String entryPoint, List<OptionalInt> sizes, List<Ocloc> builds) throws IOException {
        byte[] code = Files.readAllBytes(spirv);
        Map<BinaryLabel.Binary, Ocloc> wanted = new LinkedHashMap<>();
        for (int i = 0; i < builds.size(); i++) {
            String arguments = DiskCache.key(
                    new byte[0], builds.get(i).argumentsFor(kernel).toArray(String[]::new));
            for (OptionalInt size : sizes) {
                wanted.put(BinaryLabel.Binary.of(i + 1, size, arguments), builds.get(i));
            }
        }
        String label = new BinaryLabel(BinaryLabel.fingerprint(code), List.copyOf(wanted.keySet())).text();
        Path labelFile = beside(BinaryLabel.SUFFIX);
        if (Files.exists(labelFile)
                && Arrays.equals(Files.readAllBytes(labelFile), label.getBytes(UTF_8))
                && wanted.keySet().stream().allMatch(binary -> Files.exists(beside(binary.suffix())))) {
            return 0;
        }
        for (Path old : files()) {
            Files.delete(old);
        }
        for (Map.Entry<BinaryLabel.Binary, Ocloc> build : wanted.entrySet()) {
            BinaryLabel.Binary binary = build.getKey();
            byte[] module =
                    SpirvCode.prepare(SpirvModule.read(code), entryPoint, RANK, binary.subGroupSize(), FEATURES);
            Files.write(beside(binary.suffix()), build.getValue().compile(kernel, module));
        }
        // Last, so that a build that fails leaves nothing labelled.
        if (!wanted.isEmpty()) {
            Files.writeString(labelFile, label);
        }
        return wanted.size();
    }

    private Path beside(String suffix) {
        return spirv.resolveSibling(spirv.getFileName() + suffix);
    }
}
