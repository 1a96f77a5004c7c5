package dev.weft.processor.opt;

import dev.weft.processor.pass.Pass;
import dev.weft.processor.pass.PassTable;

/** The passes that every target shares. They aim at checks and at readable output. */
public final class Optimiser {
    /** Required, since Java refuses code that cannot be reached. */
    public static final Pass TIDY = Pass.required("tidy", Pass.ofBody(TidyControlFlow::apply));

    public static final Pass REMOVE_DEAD_CODE = Pass.optional("remove-dead-code", Pass.ofBody(RemoveDeadCode::apply))
            .after("tidy", "what cannot be reached keeps values alive");

    public static final PassTable CLEAN = PassTable.of(
            TIDY,
            REMOVE_DEAD_CODE,
            Pass.optional("inline-temporaries", Pass.ofBody(InlineTemporaries::apply))
                    .after("remove-dead-code", "dead reads would count as reads"),
            TIDY);

    public static final PassTable SIMPLIFY = CLEAN.then(
                    Pass.optional("prove-alignment", Pass.ofBody(ProveAlignment::apply)),
                    Pass.optional("prove-ranges", ProveRanges::apply)
                            .after("tidy", "it looks for a loop's test in its condition"))
            .then(CLEAN);

    private Optimiser() {}

    /** For a target whose own compiler does not. */
    public static Pass splitPrivateArrays(UnrollLoops.Budget budget) {
        return Pass.optional("split-private-arrays", Pass.ofBody(body -> SplitPrivateArrays.apply(body, budget)));
    }
}
