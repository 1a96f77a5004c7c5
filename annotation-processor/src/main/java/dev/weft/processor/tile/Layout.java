package dev.weft.processor.tile;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import java.util.List;

/**
 * Which elements of a tile an item holds. It has some slots along each axis, and an element for each pair of them. All
 * tiles of a kernel share one layout, so that no operation on elements moves any.
 */
public record Layout(Axis rows, Axis columns) {
    /**
     * Slot 0 is at {@code first}. Each low bit of a slot's number adds its step, and the rest count periods. Along a side of
     * 1, every item has the element.
     */
    public record Axis(Expr first, List<Integer> steps, int period) {
        public int slots(int side) {
            return side == 1 ? 1 : Math.ceilDiv(side, period) << steps.size();
        }

        /** From {@link #first}. */
        public Expr distance(Expr slot) {
            Expr distance = Emitter.quotient(slot, 1 << steps.size()).times(period);
            for (int bit = 0; bit < steps.size(); bit++) {
                distance = distance.plus(
                        Emitter.and(Emitter.quotient(slot, 1 << bit), 1).times(steps.get(bit)));
            }
            return distance;
        }

        public Expr place(int side, Expr slot) {
            return side == 1 ? Exprs.ofInt(0) : first.plus(distance(slot));
        }

        /** Whether the slot is within the side. */
        public Expr isReal(int side, Expr slot) {
            return side == 1 || side % period == 0
                    ? Exprs.TRUE
                    : place(side, slot).is(Op.LESS, side);
        }

        /** Whether this item is the one that writes what several hold. */
        public Expr isOwner(int side) {
            return side == 1 ? first.is(Op.EQUAL, 0) : Exprs.TRUE;
        }
    }

    public Expr isOwner(Type.Tile type) {
        return Exprs.and(rows.isOwner(type.rows()), columns.isOwner(type.columns()));
    }

    public int slots(Type.Tile type) {
        return rows.slots(type.rows()) * columns.slots(type.columns());
    }
}
