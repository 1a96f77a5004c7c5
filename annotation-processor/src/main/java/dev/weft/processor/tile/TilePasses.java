package dev.weft.processor.tile;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.opt.Optimiser;
import dev.weft.processor.pass.Pass;
import dev.weft.processor.pass.PassTable;

/** The passes that run while tiles are still whole. */
public final class TilePasses {
    public static final PassTable SHARED = PassTable.of(
            Pass.required("check-tiles", Pass.ofBody(TileRules::check)),
            Optimiser.TIDY,
            Optimiser.REMOVE_DEAD_CODE,
            Pass.optional("coalesce-tiles", Pass.ofBody(CoalesceTiles::apply))
                    .after("tidy", "it looks for copies in one list"),
            Pass.optional("fold-transposes", Pass.ofBody(FoldTransposes::apply))
                    .after("coalesce-tiles", "a copy would hide the load"),
            Optimiser.REMOVE_DEAD_CODE);

    private static final Pass ORDER = Pass.required("order-tile-stores", Pass.ofBody(OrderStores::apply));

    private TilePasses() {}

    /** Leaves an ordinary kernel of groups. */
    public static PassTable expansion(Route route) {
        return PassTable.of(ORDER, Pass.required("expand-tiles", kernel -> route.expand(namingGroups(kernel))));
    }

    /** A fault names its group, since the user knows of no items. */
    private static KernelIr namingGroups(KernelIr kernel) {
        Expr group = Builtin.flatten(Builtin.GROUP_ON_AXIS, Builtin.GROUP_COUNT_ON_AXIS);
        return kernel.withBody(Stmts.rewriteExpressions(
                kernel.body(), expr -> expr.equals(Builtin.ITEM_INDEX.query()) ? group : expr));
    }
}
