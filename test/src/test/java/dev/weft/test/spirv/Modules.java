package dev.weft.test.spirv;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.backend.common.spirv.SpirvCode;
import dev.weft.backend.common.spirv.SpirvFeature;
import dev.weft.backend.common.spirv.SpirvModule;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** The forms in which the modules of the conformance suite exist. */
enum Modules {
    /** As they are in the jar. */
    STORED,
    /** As a driver with every feature gets them, for a line of items in sub-groups of 16. */
    FOR_INTEL,
    /** As a driver with no feature gets them. */
    FOR_THE_PLAINEST;

    private static final int AT_LEAST = 100;

    /** Writes them all into a folder, and returns the files' names. */
    List<String> writeTo(Path folder) throws IOException, URISyntaxException {
        Path classes = Path.of(Modules.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        List<String> names = new ArrayList<>();
        try (Stream<Path> files = Files.walk(classes.resolve("META-INF/weft"))) {
            for (Path file : files.filter(Modules::isInSuite).sorted().toList()) {
                String owner = file.getParent().getFileName().toString();
                names.add(owner.substring(owner.lastIndexOf('.') + 1) + "-" + file.getFileName());
                Files.write(folder.resolve(names.getLast()), from(Files.readAllBytes(file)));
            }
        }
        assertTrue(names.size() >= AT_LEAST, () -> "The suite has more modules than " + names);
        return names;
    }

    private static boolean isInSuite(Path file) {
        return file.toString().endsWith(".spv")
                && file.getParent().getFileName().toString().startsWith("dev.weft.test.conformance.");
    }

    private byte[] from(byte[] stored) {
        SpirvModule module = SpirvModule.read(stored);
        String kernel = module.signatures().getFirst().name();
        return switch (this) {
            case STORED -> stored;
            case FOR_INTEL ->
                SpirvCode.prepare(module, kernel, 1, OptionalInt.of(16), EnumSet.allOf(SpirvFeature.class));
            case FOR_THE_PLAINEST -> SpirvCode.prepare(module, kernel, 3, OptionalInt.of(1), Set.of());
        };
    }
}
