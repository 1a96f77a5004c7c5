package dev.weft.backend.cpu.lanes;

import dev.weft.backend.CompiledKernel;
import dev.weft.backend.Dispatch;
import dev.weft.internal.threads.ThreadPool;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Makes a kernel's classes for lanes, in the background, once the kernel has run long enough to be worth it. */
public final class Tiering {
    /** A gang has no more, so it never crosses a multiple of this. */
    public static final int MOST_LANES = 16;

    /** The target whose code this reads. */
    public static final String TARGET = "lanes";

    private static final long HOT_NANOSECONDS = 50_000_000;

    /** A launch this short would lose more by looking for its lanes than it could gain. */
    private static final long BRIEF_NANOSECONDS = 5_000;

    /** Each takes the JIT a good part of a second. */
    private static final int MOST_VARIANTS = 16;

    private final CompiledKernel kernel;
    private final Module vectors;
    private final boolean isEager;
    private final AtomicLong spent = new AtomicLong();
    private final Map<Variant, CompletableFuture<Optional<Race>>> races = new ConcurrentHashMap<>();

    private volatile boolean lastWasBrief;

    /** Apart, so that a process whose kernels never get hot does not load it. */
    private static final class Compiler {
        static final Executor THREAD = new ThreadPool("weft-lanes", 1);

        private Compiler() {}
    }

    /** If it {@code isEager}, every launch that can runs in lanes, from the first and however slowly. */
    public Tiering(CompiledKernel kernel, Module vectors, boolean isEager) {
        this.kernel = kernel;
        this.vectors = vectors;
        this.isEager = isEager;
    }

    public boolean isEager() {
        return isEager;
    }

    /** Notes the time that a launch has taken. */
    public void spend(long nanoseconds) {
        lastWasBrief = nanoseconds < BRIEF_NANOSECONDS;
        if (nanoseconds >= BRIEF_NANOSECONDS) {
            spent.addAndGet(nanoseconds);
        }
    }

    /** Null until there are lanes for launches like this one. */
    public @Nullable Race raceFor(Dispatch dispatch) {
        return isEager || (!lastWasBrief && spent.get() > HOT_NANOSECONDS) ? start(Variant.of(dispatch)) : null;
    }

    private @Nullable Race start(Variant variant) {
        if (isEager) {
            return races.computeIfAbsent(variant, _ -> CompletableFuture.completedFuture(compile(variant)))
                    .join()
                    .orElse(null);
        }
        CompletableFuture<Optional<Race>> race = races.size() < MOST_VARIANTS
                ? races.computeIfAbsent(
                        variant, _ -> CompletableFuture.supplyAsync(() -> compileOrWarn(variant), Compiler.THREAD))
                : races.get(variant);
        return race == null ? null : race.getNow(Optional.empty()).orElse(null);
    }

    private Optional<Race> compileOrWarn(Variant variant) {
        try {
            return compile(variant);
        } catch (RuntimeException | LinkageError | VirtualMachineError e) {
            System.getLogger("dev.weft")
                    .log(System.Logger.Level.WARNING, kernel.facts().name() + " will run without vectors: " + e);
            return Optional.empty();
        }
    }

    private Optional<Race> compile(Variant variant) {
        VectorApi api = new VectorApi(vectors);
        Lockstep code = LockstepReader.read(new String(kernel.code(TARGET), StandardCharsets.US_ASCII));
        return Plan.of(code, variant, api.bits())
                .map(plan -> new Race(ProgramWriter.define(plan, api), isEager, System::nanoTime));
    }
}
