package dev.weft.processor.target.jvm;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.target.Text;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The numbers of a launch, as generated Java reads them from {@code dev.weft.spi.LaunchNumbers}. */
final class LaunchNumbers {
    /** A name that generated code may use, and the expression that gives its value. */
    record Value(Type type, String name, String source) {}

    private LaunchNumbers() {}

    /** Those that the expressions need. */
    static List<Value> neededBy(Stream<Expr> expressions, KernelIr kernel, JavaExpressions writer) {
        List<Variable> words = kernel.words();
        return expressions
                .distinct()
                .flatMap(expr -> Stream.ofNullable(
                                switch (expr) {
                                    case Expr.Read(Variable variable)
                                    when variable.isParameter() -> word(variable.type(), words.indexOf(variable));
                                    case Expr.Query query -> position(query);
                                    default -> null;
                                })
                        .map(source -> new Value(expr.type(), writer.write(expr).code(), source)))
                .toList();
    }

    /** The same, as local variables. */
    static String declare(List<Expr> expressions, KernelIr kernel, JavaExpressions writer) {
        return neededBy(expressions.stream().flatMap(Expr::walk), kernel, writer).stream()
                .map(value -> value.type + " " + value.name + " = " + value.source + ";\n")
                .collect(Collectors.joining());
    }

    static String word(Type type, int index) {
        Text bits = Text.primary("launch.word(" + index + ")");
        Text sized = type.bits() == Integer.SIZE ? bits.cast("int") : bits;
        return (type.isFloating() ? JavaExpressions.bitcast(type, sized) : sized).code();
    }

    private static @Nullable String position(Expr.Query query) {
        String size = "launch.size(" + query.axis() + ")";
        String groupSize = "launch.groupSize(" + query.axis() + ")";
        return switch (query.builtin()) {
            case RANGE_SIZE_ON_AXIS -> size;
            case GROUP_SIZE_ON_AXIS -> groupSize;
            case GROUP_COUNT_ON_AXIS -> "(" + size + " + " + groupSize + " - 1) / " + groupSize;
            case SUB_GROUP_SIZE -> "launch.subGroupSize()";
            default -> null;
        };
    }
}
