package dev.weft.processor.legalize;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.pass.Pass;
import dev.weft.processor.pass.PassTable;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a driver's target has beyond integer atomics, shuffles of ints and sums over lanes. A condition may be a constant,
 * or an intrinsic that is settled when the code is built for a device.
 *
 * @param addsFloats whether one instruction adds to a floating-point element
 * @param hasBallot whether one instruction makes a ballot
 * @param roundsDivision whether {@code float} division and square root are correctly rounded
 * @param ordersAccesses whether a load can acquire, and a store release, without a fence
 */
public record Capabilities(
        Function<Address, Expr> addsFloats,
        Expr hasBallot,
        Expr roundsDivision,
        boolean ordersAccesses,
        Optional<Echo> echo) {
    /** Stores a word of the fault buffer in the host's copy too. */
    public interface Echo {
        Stmt store(Origin origin, Expr index, Expr word);
    }

    /** They come last, so that targets share all the passes before them. */
    public PassTable expansions() {
        return PassTable.of(
                Pass.required("round-division", kernel -> RoundDivision.apply(kernel, roundsDivision))
                        .onlyIf(kernel -> !kernel.options().fastMath() && !roundsDivision.equals(Exprs.TRUE)),
                Pass.required("expand-reports", kernel -> ExpandReports.apply(kernel, this)),
                Pass.required("expand-atomics", kernel -> ExpandAtomics.apply(kernel, this)),
                Pass.required("expand-sub-groups", Pass.ofBody(body -> ExpandSubGroups.apply(body, hasBallot))));
    }
}
