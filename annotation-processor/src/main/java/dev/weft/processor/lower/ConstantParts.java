package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Memory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Takes a static field's value apart, into the arrays and numbers that the run time can find in the real object. */
final class ConstantParts {
    private static final String CAPTURED = ".*";

    private final Choices choices;
    private final List<Part> parts = new ArrayList<>();
    private final Set<Frame> frames = new HashSet<>();

    /** As in {@link Dependencies.Table}. */
    record Part(String path, boolean isArray, List<Long> numbers) {}

    private ConstantParts(Choices choices) {
        this.choices = choices;
    }

    static List<Part> of(String field, Value value, Choices choices) {
        ConstantParts finder = new ConstantParts(choices);
        finder.add(field, value);
        return finder.parts;
    }

    private void add(String path, Value value) {
        boolean isCaptured = path.endsWith(CAPTURED);
        switch (value) {
            case ArrayValue array -> {
                List<Long> numbers = new ArrayList<>();
                flatten(array, bits(array.offset()), 0, numbers);
                parts.add(new Part(path, true, numbers));
            }
            case Value.Struct struct -> {
                for (int i = 0; i < struct.fields().size(); i++) {
                    add(
                            isCaptured ? path : path + "." + struct.names().get(i),
                            struct.fields().get(i));
                }
            }
            case Value.Closure closure -> {
                if (!isCaptured) {
                    frames.clear();
                }
                if (frames.add(closure.captured())) {
                    closure.captured()
                            .visible()
                            .forEach(variable -> add(isCaptured ? path : path + CAPTURED, variable));
                }
            }
            case Value.Static _ -> {}
            default -> {
                if (!isCaptured) {
                    parts.add(new Part(path, false, List.of(bits(value.leaves().getFirst()))));
                }
            }
        }
    }

    private void flatten(ArrayValue array, long offset, int axis, List<Long> numbers) {
        if (axis == array.axes().size()) {
            Memory table = choices.memory(array);
            if (table.holdsRecords()) {
                unpack(
                        array.shape(),
                        table.contents(),
                        (int) offset * array.shape().bytes(),
                        numbers);
            } else {
                numbers.add(table.contents().get((int) offset).bits());
            }
            return;
        }
        ArrayValue.Axis along = array.axes().get(axis);
        numbers.add(bits(along.extent()));
        for (long i = 0; i < bits(along.extent()); i++) {
            flatten(array, offset + i * bits(along.stride()), axis + 1, numbers);
        }
    }

    private static void unpack(Shape shape, List<Expr.Constant> bytes, int offset, List<Long> numbers) {
        if (shape instanceof Shape.Struct struct) {
            Shape.Layout layout = struct.layout();
            for (int i = 0; i < layout.parts().size(); i++) {
                unpack(layout.parts().get(i), bytes, offset + layout.offsets().get(i), numbers);
            }
            return;
        }
        long bits = 0;
        for (int i = 0; i < shape.bytes(); i++) {
            bits |= (bytes.get(offset + i).bits() & 0xff) << (Byte.SIZE * i);
        }
        numbers.add(bits);
    }

    private static long bits(Expr constant) {
        return ((Expr.Constant) constant).bits();
    }
}
