package dev.weft.internal.launch;

import dev.weft.KernelVersion;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.Program;
import dev.weft.internal.kernel.CompilerNotes;
import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.internal.launch.Kernels.BuiltKernel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** One version of a kernel on one device. It asks the driver only when it is asked, so that plans stay cheap. */
public record PlannedVersion(LoadedKernel kernel, Kernels.Builds builds, int rank) implements KernelVersion {
    static List<KernelVersion> all(
            LoadedKernel written, List<LoadedKernel.Shortcut> twins, Kernels.Builds builds, int rank) {
        List<KernelVersion> all = new ArrayList<>();
        all.add(new PlannedVersion(written, builds, rank));
        for (LoadedKernel.Shortcut twin : twins) {
            all.add(new PlannedVersion(twin.kernel(), builds, rank));
        }
        return List.copyOf(all);
    }

    @Override
    public String name() {
        return CompilerNotes.nameOfVersion(kernel.isShortcut(), kernel.isTuned());
    }

    @Override
    public List<String> checks() {
        return kernel.notes().checks(kernel.facts());
    }

    @Override
    public Set<String> targets() {
        return Collections.unmodifiableSet(kernel.targets());
    }

    @Override
    public List<String> optimisations(String target) {
        require(target);
        return kernel.notes().optimisations(target);
    }

    @Override
    public byte[] code(String target) {
        require(target);
        if (target.equals(CompiledKernel.JAVA)) {
            throw new IllegalArgumentException(
                    "The Java of " + kernel.facts().name()
                            + " is not stored as text. It is among the generated sources, in a file that ends in _KernelCode.java.");
        }
        return kernel.code(target);
    }

    private void require(String target) {
        if (!kernel.targets().contains(target)) {
            throw new IllegalArgumentException(kernel.facts().name() + " (" + name() + ") has no target '" + target
                    + "'. It has " + kernel.targets() + ".");
        }
    }

    @Override
    public OptionalInt registers() {
        return ask(Program::registers, OptionalInt.empty());
    }

    @Override
    public OptionalLong privateBytes() {
        return ask(Program::privateBytes, OptionalLong.empty());
    }

    private <T> T ask(Function<Program, T> question, T unbuilt) {
        BuiltKernel build = builds.ifBuilt(kernel, rank);
        return build == null ? unbuilt : build.ask(question);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(kernel.facts().name() + ", " + name());
        kernel.notes().rows(kernel.facts(), (heading, row) -> text.append("\n  " + heading + ": " + row));
        if (builds.isOpen()) {
            registers().ifPresent(count -> text.append("\n  Registers: " + count));
            privateBytes().ifPresent(bytes -> text.append("\n  Private memory: " + bytes + " bytes"));
        }
        return text.toString();
    }
}
