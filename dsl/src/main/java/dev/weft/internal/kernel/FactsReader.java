package dev.weft.internal.kernel;

import dev.weft.SubGroup;
import dev.weft.TileRoute;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.ArrayParameter;
import dev.weft.backend.KernelFacts.FaultSite;
import dev.weft.backend.KernelFacts.GroupShape;
import dev.weft.backend.KernelFacts.LocalArray;
import dev.weft.backend.KernelFacts.Parameter;
import dev.weft.backend.KernelFacts.PrintSite;
import dev.weft.backend.KernelFacts.ScalarParameter;
import dev.weft.backend.KernelFacts.SourceLine;
import dev.weft.internal.fault.Fault;
import dev.weft.internal.kernel.DescribedKernel.AssumedWidth;
import dev.weft.internal.stale.Dependencies;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Takes down a kernel's description. */
final class FactsReader extends Dependencies {
    private final Map<String, LoadedKernel.Code> codes = new TreeMap<>();
    private final Map<Feature, SourceLine> features = new EnumMap<>(Feature.class);
    private final List<Parameter> parameters = new ArrayList<>();
    private final List<LocalArray> localArrays = new ArrayList<>();
    private final List<FaultSite> faultSites = new ArrayList<>();
    private final List<PrintSite> printSites = new ArrayList<>();
    private final Set<String> targets = new TreeSet<>(Set.of(CompiledKernel.JAVA));
    private final List<SuppliedArguments.OptionalArray> optionalArrays = new ArrayList<>();
    private int[] spilled = {};
    private String name = "";
    private SourceLine declaredAt = new SourceLine("", 0);
    private @Nullable GroupShape groupShape;
    private @Nullable AssumedWidth assumedWidth;
    private LoadedKernel.@Nullable StoredAbi abi;
    private int subGroupSize = SubGroup.NEGOTIATED;

    final TileFacts tiles = new TileFacts();

    /** 0 if it is not stated. */
    int groupWidth;

    final CompilerNotes notes = new CompilerNotes();

    FactsReader(ClassLoader loader) {
        super(loader);
    }

    KernelFacts facts() {
        return new DescribedKernel(
                name,
                declaredAt,
                groupShape,
                subGroupSize,
                Collections.unmodifiableMap(features),
                List.copyOf(parameters),
                List.copyOf(localArrays),
                List.copyOf(faultSites),
                List.copyOf(printSites),
                null,
                assumedWidth);
    }

    Map<String, LoadedKernel.Code> codes() {
        return codes;
    }

    SuppliedArguments supplied() {
        return new SuppliedArguments(optionalArrays, hostValues(), spilled);
    }

    Set<String> targets() {
        return Collections.unmodifiableSet(targets);
    }

    /** Null in format 1. */
    LoadedKernel.@Nullable StoredAbi abi() {
        return abi;
    }

    @Override
    public void abi(String arguments, String packedArguments, Trait... traits) {
        abi = new LoadedKernel.StoredAbi(arguments, packedArguments, Set.of(traits));
    }

    @Override
    public void declaredAs(String name, String file, int line) {
        this.name = name;
        declaredAt = new SourceLine(file, line);
    }

    @Override
    public void code(String target, String resource, String entryPoint) {
        codes.put(target, new LoadedKernel.Code(resource, entryPoint));
        targets.add(target);
    }

    @Override
    public void lacksJava() {
        targets.remove(CompiledKernel.JAVA);
    }

    @Override
    public void groupSize(int x, int y, int z) {
        groupShape = new GroupShape(x, y, z);
    }

    @Override
    public void groupWidth(int threads) {
        groupWidth = threads;
    }

    @Override
    public void checksStay(String reason, int... sites) {
        notes.checksStay(reason, sites);
    }

    @Override
    public void optimised(String target, String... passes) {
        notes.optimised(target, passes);
    }

    @Override
    public void subGroupSize(int size) {
        subGroupSize = size;
    }

    @Override
    public void assumesSubGroupSize(int least, int most, String file, int line) {
        assumedWidth = new AssumedWidth(least, most, new SourceLine(file, line));
    }

    @Override
    public void uses(Feature feature, String file, int line) {
        features.putIfAbsent(feature, new SourceLine(file, line));
    }

    @Override
    public void scalar(String name, int bytes) {
        parameters.add(new ScalarParameter(name, bytes));
    }

    @Override
    public void array(String name, int rank, Use... uses) {
        List<Use> all = List.of(uses);
        boolean steers = all.contains(Use.STEERS);
        parameters.add(
                new ArrayParameter(name, rank, steers || all.contains(Use.READ), all.contains(Use.WRITE), steers));
    }

    @Override
    public void optionalArray(int number, Class<?> carrier, boolean isNullable) {
        optionalArrays.add(new SuppliedArguments.OptionalArray(number, carrier, isNullable));
    }

    @Override
    public void spills(int... words) {
        spilled = words.clone();
    }

    @Override
    public void localArray(String name, int elementBytes, boolean sizedAtLaunch, String file, int line) {
        localArrays.add(new LocalArray(name, elementBytes, sizedAtLaunch, new SourceLine(file, line)));
    }

    @Override
    public void fault(Fault kind, String subject, String file, int line) {
        faultSites.add(new FaultSite(kind, subject, new SourceLine(file, line)));
    }

    @Override
    public void print(String format, String types) {
        printSites.add(new PrintSite(format, types));
    }

    @Override
    public void tileRoute(TileRoute route) {
        tiles.setRoute(route);
    }

    @Override
    public void lacksTileRoute(TileRoute route, String reason) {
        tiles.lacking().put(route, reason);
    }

    @Override
    public void tensorMap(int array, int offset, int elementBytes, int... axes) {
        tiles.tensorMaps()
                .add(new TileFacts.TensorMap(
                        array,
                        offset,
                        elementBytes,
                        new TileFacts.TensorMap.Axis(axes[0], axes[1], axes[2], axes[3]),
                        new TileFacts.TensorMap.Axis(axes[4], axes[5], axes[6], axes[7])));
    }
}
