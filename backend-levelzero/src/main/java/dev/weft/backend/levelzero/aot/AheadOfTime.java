package dev.weft.backend.levelzero.aot;

import dev.weft.TileRoute;
import dev.weft.backend.common.spirv.SpirvCode;
import dev.weft.internal.kernel.StoredKernel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** The {@code aot} command: gives the kernels in a folder of classes binaries for Intel GPUs. */
public final class AheadOfTime {
    private static final String NEXT_BUILD = "--";

    private AheadOfTime() {}

    /** Each build is {@code --}, the path of ocloc, and its arguments. */
    private static List<Ocloc> parse(List<String> words) {
        List<Ocloc> builds = new ArrayList<>();
        for (List<String> rest = words; !rest.isEmpty(); ) {
            int end = rest.subList(1, rest.size()).indexOf(NEXT_BUILD) + 1;
            List<String> build = end == 0 ? rest : rest.subList(0, end);
            if (build.size() < 2
                    || !build.getFirst().equals(NEXT_BUILD)
                    || build.get(1).startsWith("-")) {
                throw new IllegalArgumentException(
                        "A build is --, the path of ocloc, then its arguments, as in: -- ocloc -device pvc");
            }
            builds.add(new Ocloc(build.get(1), build.subList(2, build.size())));
            rest = rest.subList(build.size(), rest.size());
        }
        return builds;
    }

    /** With no builds, this deletes the binaries of earlier ones. Returns a line for the user. */
    public static String run(Path classes, List<String> words) throws IOException {
        List<Ocloc> builds = parse(words);
        int built = 0;
        for (StoredKernel kernel : StoredKernel.allIn(classes)) {
            // Which form of DPAS a GPU takes is known only when it is there.
            if (kernel.hasRoutes() || (kernel.route() != null && kernel.route() != TileRoute.LOOPS)) {
                continue;
            }
            StoredKernel.CodeFile spirv = kernel.files().get(SpirvCode.TARGET);
            if (spirv != null) {
                List<OptionalInt> sizes = kernel.subGroupRequests(Binaries.SIZES_OFFERED);
                built += new Binaries(spirv.path()).update(kernel.facts(), spirv.entryPoint(), sizes, builds);
            } else if (!builds.isEmpty() && !kernel.isShortcut()) {
                throw new IllegalArgumentException("Ahead-of-time builds start from SPIR-V, which "
                        + kernel.facts().name() + " lacks. Add spir-v to the targets.");
            }
        }
        return "Ahead-of-time binaries are up to date; " + built + " had to be built.";
    }
}
