package dev.weft.processor.shortcut;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;

/** Lets an item work out what it might not have reached. */
final class Speculation {
    private Speculation() {}

    /** Unless it is {@code safe}, its loads read element 0, which every buffer has, and its arithmetic may wrap. */
    static Expr of(Expr whole, Expr safe) {
        return whole.rewrite(expr -> switch (expr) {
            case Expr.Load(Address address) -> {
                Expr index = Exprs.unwidened(address.index());
                yield new Expr.Load(address.at(Exprs.select(safe, index, Exprs.zero(index.type()))));
            }
            case Expr.Apply apply -> Exprs.apply(apply.op().wrapping(), apply.type(), apply.operands());
            default -> expr;
        });
    }
}
