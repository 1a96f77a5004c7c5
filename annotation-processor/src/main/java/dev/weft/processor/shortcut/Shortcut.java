package dev.weft.processor.shortcut;

import dev.weft.processor.analysis.Ranges;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Verifier;
import dev.weft.processor.model.Signature;
import dev.weft.processor.pass.Optimiser;
import dev.weft.processor.pass.PollForFaults;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A faster twin of a kernel, for the launches that meet its precondition.
 *
 * @param serial for the CPU
 * @param parallel for targets whose items run side by side
 * @param itemsPerThread in {@code parallel}
 * @param needsDisjointArrays whether an array that is written may overlap no other
 */
public record Shortcut(
        KernelIr serial,
        KernelIr parallel,
        int itemsPerThread,
        boolean needsDisjointArrays,
        Precondition precondition) {
    /** Leaves room for the padding of the largest group, with several items a thread. */
    private static final Demands SMALL_RANGE = IntStream.range(0, 3)
            .mapToObj(axis -> Demands.that(
                    Builtin.RANGE_SIZE_ON_AXIS.on(axis),
                    Op.LESS,
                    Exprs.ofLong(Integer.MAX_VALUE - Interleave.ITEMS * Ranges.LARGEST_GROUP)))
            .reduce(Demands.NONE, Demands::and);

    /** Takes an optimised kernel that does not poll yet. */
    public static Optional<Shortcut> of(KernelIr kernel) {
        Signature signature = kernel.signature();
        // A shape that is chosen at launch depends on the build, and so on which twin is taken.
        if (Worth.isTooLarge(kernel.body())
                || (signature.groups() && signature.options().groupSize().isEmpty())) {
            return Optional.empty();
        }
        HostTerms terms = new HostTerms();
        ProveAtLaunch.Result proved = ProveAtLaunch.apply(kernel, terms);
        Precondition precondition =
                terms.precondition(kernel.origin(), proved.demands().and(SMALL_RANGE));
        KernelIr serial = Verifier.verified(kernel.withBody(PollForFaults.apply(Optimiser.clean(proved.body()))));

        Optional<Elementwise> elementwise = Elementwise.of(serial);
        if (elementwise.isPresent()) {
            Widen widen = new Widen(serial, elementwise.get());
            return Optional.of(new Shortcut(
                    serial,
                    parallel(serial, widen.apply()),
                    widen.itemsPerThread(),
                    !elementwise.get().toleratesAliases(),
                    precondition));
        }
        if (Interleave.appliesTo(serial)) {
            return Optional.of(new Shortcut(
                    serial, parallel(serial, Interleave.apply(serial)), Interleave.ITEMS, false, precondition));
        }
        return Batches.apply(serial)
                .or(() -> Optional.of(serial.body()).filter(body -> Worth.savesEnough(kernel.body(), body)))
                .map(body -> new Shortcut(serial, parallel(serial, body), 1, false, precondition));
    }

    private static KernelIr parallel(KernelIr serial, List<Stmt> body) {
        return Verifier.verified(serial.withBody(body).overSmallRanges());
    }
}
