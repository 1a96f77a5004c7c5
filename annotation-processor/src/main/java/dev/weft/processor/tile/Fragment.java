package dev.weft.processor.tile;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An item's part of a tile. A half or a bfloat16 is held as a {@code float}, and a byte as an {@code int}. */
public final class Fragment {
    private final Type.Tile type;
    private final int columnSlots;
    private final @Nullable Memory array;
    private final List<Variable> variables;

    private Fragment(Type.Tile type, Layout layout, @Nullable Memory array, List<Variable> variables) {
        this.type = type;
        this.array = array;
        this.variables = variables;
        columnSlots = layout.columns().slots(type.columns());
    }

    static Fragment inArray(Type.Tile type, Layout layout, Memory array) {
        return new Fragment(type, layout, array, List.of());
    }

    /** Its slots must then be constants. */
    public static Fragment inVariables(Variable tile, Layout layout) {
        Type.Tile type = (Type.Tile) tile.type();
        return new Fragment(
                type,
                layout,
                null,
                Stream.generate(() -> Variable.mutable(tile.name(), type.element()))
                        .limit(layout.slots(type))
                        .toList());
    }

    public Type.Tile type() {
        return type;
    }

    /** Along a side of 1, any slot gives the one element. */
    public Expr get(Expr row, Expr column) {
        return array == null
                ? variable(index(row, column)).read()
                : new Expr.Load(new Address(array, array.unit(), index(row, column)));
    }

    public void set(Emitter code, Expr row, Expr column, Expr value) {
        if (array == null) {
            code.assign(variable(index(row, column)), value);
        } else {
            code.store(new Address(array, array.unit(), index(row, column)), value);
        }
    }

    public Variable variable(int row, int column) {
        return variable(index(Exprs.ofInt(row), Exprs.ofInt(column)));
    }

    public List<Variable> variables() {
        return variables;
    }

    Optional<Memory> array() {
        return Optional.ofNullable(array);
    }

    private Variable variable(Expr index) {
        return variables.get((int) ((Expr.Constant) index).bits());
    }

    private Expr index(Expr row, Expr column) {
        return row.times(type.rows() == 1 ? 0 : columnSlots).plus(column.times(type.columns() == 1 ? 0 : 1));
    }
}
