package dev.weft.processor.ir;

import dev.weft.processor.model.Primitive;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a launch passes. {@code name} is the user's, with dots between the components of records. */
public sealed interface Argument {
    String name();

    /** Its numbers, in the order of the launch's words. */
    List<Variable> words();

    /** What it takes of a driver's room for arguments. */
    default int bytes() {
        return this instanceof Scalar scalar
                ? Math.max(Integer.BYTES, scalar.variable.type().primitive().bytes())
                : Long.BYTES * (1 + words().size());
    }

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
        /** {@code element} is null for records, and the rank is 0 for a dense array. */
        public static Array of(String name, @Nullable Primitive element, int bytes, int rank) {
            Variable length = word(name + (rank == 0 ? "_length" : "_span"));
            return new Array(
                    name,
                    new Memory(name, Memory.Space.GLOBAL, element, Math.max(1, bytes), length.read(), List.of()),
                    word(name + "_offset"),
                    length,
                    IntStream.range(0, rank)
                            .mapToObj(axis -> word(name + "_extent" + axis))
                            .toList(),
                    IntStream.range(0, rank)
                            .mapToObj(axis -> word(name + "_stride" + axis))
                            .toList());
        }

        private static Variable word(String name) {
            return new Variable(name, Type.LONG, Variable.Kind.PARAMETER);
        }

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
