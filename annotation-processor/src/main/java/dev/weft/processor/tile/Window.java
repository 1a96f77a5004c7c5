package dev.weft.processor.tile;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import java.util.List;
import java.util.Objects;

/** Where a load or a store meets its view. All are {@code long}s, and the offset is that of the view's first element. */
public record Window(Memory memory, Expr offset, Axis rows, Axis columns) {
    /** {@code start} is the tile's, and may be anything. */
    public record Axis(Expr start, Expr extent, Expr stride) {
        /** The view's index of a place in the tile. */
        public Expr index(Expr place) {
            return Exprs.binary(Op.ADD, start, place.toLong());
        }

        public Expr has(Expr index) {
            return Exprs.binary(Op.IN_BOUNDS, index, extent);
        }

        /** Whether the view has all of so many elements from the start. */
        public Expr covers(int count) {
            return Exprs.and(has(start()), has(index(Exprs.ofInt(count - 1))));
        }

        /** Moves an offset in the memory on by an index. It may wrap if the index is outside. */
        public Expr advance(Expr offset, Expr index) {
            return Exprs.binary(Op.ADD, offset, Exprs.binary(Op.MULTIPLY, index, stride));
        }
    }

    /** Works out the operands once. */
    public static Window of(Stmt.Tile access, Emitter code) {
        List<Expr> all = Stmts.operands(access).stream()
                .limit(7)
                .map(each -> code.let("window", each.toLong()))
                .toList();
        return new Window(
                memoryOf(access),
                all.get(0),
                new Axis(all.get(1), all.get(2), all.get(3)),
                new Axis(all.get(4), all.get(5), all.get(6)));
    }

    public static Memory memoryOf(Stmt.Tile access) {
        return Objects.requireNonNull(access.address()).memory();
    }

    public Address at(Expr index) {
        return new Address(memory, memory.unit(), index);
    }
}
