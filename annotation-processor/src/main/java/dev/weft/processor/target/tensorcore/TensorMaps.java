package dev.weft.processor.target.tensorcore;

import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.target.TensorMap;
import dev.weft.processor.tile.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Finds the loads whose views the host can describe to the copy engine. */
final class TensorMaps {
    private TensorMaps() {}

    /** Empty unless the view's extents and strides are all constants or numbers of the launch. Its offset may be anything. */
    static Optional<TensorMap> of(KernelIr kernel, Stmt.Tile load, boolean isRight) {
        Argument.Array array = kernel.argument(Window.memoryOf(load)).orElseThrow();
        Type.Tile type = load.type();
        int bytes = type.primitive().bytes();
        List<Integer> numbers = new ArrayList<>(
                List.of(kernel.arrays().indexOf(array), kernel.words().indexOf(array.offset()), bytes));
        Map<Variable, List<Stmt>> assignments = Stmts.assignments(kernel.body());
        for (boolean isRows : List.of(true, false)) {
            for (Expr number : load.operands().subList(isRows ? 1 : 4, isRows ? 3 : 6)) {
                OptionalInt source = source(number, kernel.words(), assignments);
                if (source.isEmpty()) {
                    return Optional.empty();
                }
                numbers.add(source.getAsInt());
            }
            boolean mayBeDense = type.isNarrowFloat() || isRows == isRight;
            numbers.add(isRows ? type.rows() : type.columns());
            numbers.add(mayBeDense ? SwizzledTile.of(type, isRows).width() / bytes : 0);
        }
        return Optional.of(new TensorMap(numbers));
    }

    private static OptionalInt source(Expr number, List<Variable> words, Map<Variable, List<Stmt>> assignments) {
        return switch (Exprs.unwidened(number)) {
            case Expr.Constant(Type _, long value)
            when value >= 0 && value == (int) value -> OptionalInt.of(~(int) value);
            case Expr.Read(Variable word) when word.isParameter() -> OptionalInt.of(words.indexOf(word));
            case Expr.Read(Variable name)
            when !name.isMutable()
                    && assignments.getOrDefault(name, List.of()).getFirst() instanceof Stmt.Assign definition ->
                source(definition.value(), words, assignments);
            default -> OptionalInt.empty();
        };
    }
}
