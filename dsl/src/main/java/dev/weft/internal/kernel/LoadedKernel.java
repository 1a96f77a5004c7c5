package dev.weft.internal.kernel;

import dev.weft.UnsupportedKernelException;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.ArrayParameter;
import dev.weft.backend.KernelFacts.LocalArray;
import dev.weft.backend.KernelFacts.Parameter;
import dev.weft.internal.foreign.ForeignCode;
import dev.weft.internal.stale.Table;
import dev.weft.spi.CpuLaunch;
import dev.weft.spi.CpuProgram;
import dev.weft.spi.KernelDescription;
import dev.weft.spi.LaunchValues;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A {@code KernelCode} that has described itself and was found up to date, or a kernel from elsewhere. */
public final class LoadedKernel implements CompiledKernel {
    private final Class<?> origin;
    private final KernelFacts facts;
    private final Map<String, Code> codes;
    private final Set<String> targets;
    private final @Nullable StoredAbi abi;
    private final Table[] tables;
    private final LocalLengths localLengths;
    private final Function<CpuLaunch, CpuProgram> cpuPrograms;
    private final List<ArrayParameter> arrays;
    private final int words;
    private final boolean isForeign;
    private final boolean isSteered;
    private final boolean sizesLocalArrays;
    private CompilerNotes notes = new CompilerNotes();
    private List<Shortcut> twins = List.of();
    private int format;
    private int version;
    private boolean isTuned;
    private int groupWidth;
    private TileFacts tiles = new TileFacts();
    private SuppliedArguments supplied = SuppliedArguments.NONE;

    public interface LocalLengths {
        long of(int array, LaunchValues launch);
    }

    /** As {@link KernelDescription#abi} takes it. */
    public record StoredAbi(String arguments, String packedArguments, Set<KernelDescription.Trait> traits) {}

    record Code(String resource, String entryPoint) {}

    private LoadedKernel(
            Class<?> origin,
            KernelFacts facts,
            Map<String, Code> codes,
            Set<String> targets,
            @Nullable StoredAbi abi,
            List<Table> tables,
            LocalLengths localLengths,
            Function<CpuLaunch, CpuProgram> cpuPrograms) {
        this.origin = origin;
        this.facts = facts;
        this.codes = codes;
        this.targets = targets;
        this.abi = abi;
        this.tables = tables.toArray(new Table[0]);
        this.localLengths = localLengths;
        this.cpuPrograms = cpuPrograms;
        List<ArrayParameter> found = new ArrayList<>();
        int count = 0;
        boolean steered = false;
        for (Parameter parameter : facts.parameters()) {
            count += parameter.words();
            if (parameter instanceof ArrayParameter array) {
                found.add(array);
                steered |= array.steers();
            }
        }
        arrays = List.copyOf(found);
        words = count;
        isSteered = steered;
        isForeign = DescribedKernel.foreignOf(facts) != null;
        sizesLocalArrays =
                !facts.localArrays().isEmpty() && facts.localArrays().stream().anyMatch(LocalArray::sizedAtLaunch);
    }

    public static LoadedKernel load(
            Class<?> origin,
            int format,
            Consumer<KernelDescription> description,
            LocalLengths localLengths,
            Function<CpuLaunch, CpuProgram> cpuPrograms) {
        FactsReader reader = new FactsReader(origin.getClassLoader());
        description.accept(reader);
        LoadedKernel kernel = new LoadedKernel(
                origin,
                reader.facts(),
                reader.codes(),
                reader.targets(),
                reader.abi(),
                reader.tables(),
                localLengths,
                cpuPrograms);
        kernel.notes = reader.notes;
        kernel.format = format;
        kernel.groupWidth = reader.groupWidth;
        kernel.tiles = reader.tiles;
        kernel.supplied = reader.supplied();
        reader.requireUnchanged(kernel.facts);
        return kernel;
    }

    /** Its code is {@link ForeignCode}, so it has no files and no Java. */
    public static LoadedKernel foreign(KernelFacts facts, StoredAbi abi, LocalLengths localLengths) {
        return new LoadedKernel(LoadedKernel.class, facts, Map.of(), Set.of(), abi, List.of(), localLengths, _ -> {
            throw new UnsupportedOperationException(facts.name() + " has no Java");
        });
    }

    @Override
    public KernelFacts facts() {
        return facts;
    }

    @Override
    public Set<String> targets() {
        return targets;
    }

    public CompilerNotes notes() {
        return notes;
    }

    /** Null in format 1. */
    public @Nullable StoredAbi abi() {
        return abi;
    }

    /** Refuses the kernel if Java code has changed a table that was compiled into it. */
    public void requireTablesUnchanged() {
        supplied.requireUnchanged(facts);
        for (Table table : tables) {
            table.requireUnchanged(facts);
        }
    }

    /** Called before any of the kernels is shared with other threads. */
    public void offer(Shortcut twin) {
        List<Shortcut> further = twin.kernel().twins;
        twins = further.isEmpty() ? List.of(twin) : List.of(twin, further.getFirst());
        for (int index = 0; index < twins.size(); index++) {
            LoadedKernel each = twins.get(index).kernel();
            each.version = index + 1;
            each.isTuned = twins.get(index).needsDisjointArrays() && !each.targets.contains(JAVA);
        }
    }

    /** The proved twin and then the tuned one, as far as it has them. */
    public List<Shortcut> twins() {
        return twins;
    }

    /** 0 for a kernel as written, and for a twin its place among the {@link #twins}, from 1. */
    public int version() {
        return version;
    }

    @Override
    public boolean isShortcut() {
        return version > 0;
    }

    @Override
    public boolean isTuned() {
        return isTuned;
    }

    /** As {@link KernelDescription#groupWidth} says, or 0. */
    public int groupWidth() {
        return groupWidth;
    }

    public TileFacts tiles() {
        return tiles;
    }

    /** Whether its class is in this package. */
    public boolean isFrom(Package home) {
        return home.equals(origin.getPackage());
    }

    public SuppliedArguments supplied() {
        return supplied;
    }

    /** The array and view parameters, in order. */
    public List<ArrayParameter> arrays() {
        return arrays;
    }

    /** Whether some array decides which barriers and group operations are reached. */
    public boolean isSteered() {
        return isSteered;
    }

    /** Earlier formats may take the element at index 0 to be a view's lowest. */
    public boolean takesNegativeStrides() {
        return format >= 3;
    }

    public boolean isForeign() {
        return isForeign;
    }

    /** Whether the length of some local array is worked out at each launch. */
    public boolean sizesLocalArrays() {
        return sizesLocalArrays;
    }

    public int words() {
        return words;
    }

    public long localLength(int array, LaunchValues launch) {
        return localLengths.of(array, launch);
    }

    @Override
    public CpuProgram newCpuProgram(CpuLaunch launch) {
        return cpuPrograms.apply(launch);
    }

    @Override
    public byte[] code(String target) {
        String resource = codeFor(target).resource();
        return read(resource)
                .orElseThrow(() -> new UnsupportedKernelException(facts.name() + " has lost its code, " + resource
                        + ". Keep META-INF/weft when repackaging classes."));
    }

    /** Reads the file whose name is that of a target's code and then a suffix, if the kernel has both. */
    public Optional<byte[]> besideCode(String target, String suffix) {
        return Optional.ofNullable(codes.get(target)).flatMap(code -> read(code.resource() + suffix));
    }

    private Optional<byte[]> read(String resource) {
        try (InputStream stream = origin.getResourceAsStream(resource)) {
            return stream == null ? Optional.empty() : Optional.of(stream.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + resource, e);
        }
    }

    @Override
    public String entryPoint(String target) {
        return isForeign ? facts.name() : codeFor(target).entryPoint();
    }

    private Code codeFor(String target) {
        require(target);
        return Objects.requireNonNull(codes.get(target));
    }

    /** A loaded {@link dev.weft.spi.ShortcutCode}. */
    public record Shortcut(
            LoadedKernel kernel,
            int itemsPerThread,
            int itemAxis,
            boolean needsThreads,
            boolean needsDisjointArrays,
            long coincidingArrays,
            Predicate<LaunchValues> precondition) {}
}
