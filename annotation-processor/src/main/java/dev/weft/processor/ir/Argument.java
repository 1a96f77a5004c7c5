package dev.weft.processor.ir;

import java.util.List;
import java.util.stream.Stream;

/** What a launch passes. {@code name} is the user's, with dots between the components of records. */
public sealed interface Argument {
    String name();

    /** Its numbers, in the order of the launch's words. */
    List<Variable> words();

    /** Booleans arrive as ints. */
    record Scalar(String name, Variable variable) implements Argument {
        @Override
        public List<Variable> words() {
            return List.of(variable);
        }
    }

    /** Index 0 of the memory is {@code offset} units into its buffer. Only a view has extents and strides. */
    record Array(
            String name,
            Memory memory,
            Variable offset,
            Variable length,
            List<Variable> extents,
            List<Variable> strides)
            implements Argument {
        @Override
        public List<Variable> words() {
            return Stream.of(List.of(offset, length), extents, strides)
                    .flatMap(List::stream)
                    .toList();
        }

        /** The least index into the memory: 0, unless an axis runs backwards. The length counts from there. */
        public Expr lowest() {
            Expr lowest = Exprs.ofLong(0);
            for (int axis = 0; axis < extents.size(); axis++) {
                Expr last = extents.get(axis).read().plus(-1);
                lowest = lowest.plus(
                        last.times(Exprs.binary(Op.MIN, strides.get(axis).read(), Exprs.ofLong(0))));
            }
            return lowest;
        }
    }
}
