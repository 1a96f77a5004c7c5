package dev.weft.processor.pass;

import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Stmt;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A named step from IR to IR.
 *
 * @param isOptional whether kernels are still right without it
 * @param follows the passes that must come earlier in its table, each with the reason
 */
public record Pass(String name, boolean isOptional, UnaryOperator<KernelIr> transform, Map<String, String> follows) {
    public static Pass required(String name, UnaryOperator<KernelIr> transform) {
        return new Pass(name, false, transform, Map.of());
    }

    public static Pass optional(String name, UnaryOperator<KernelIr> transform) {
        return new Pass(name, true, transform, Map.of());
    }

    /** For a transform that needs only the statements. */
    public static UnaryOperator<KernelIr> ofBody(UnaryOperator<List<Stmt>> transform) {
        return kernel -> kernel.withBody(transform.apply(kernel.body()));
    }

    public Pass after(String earlier, String reason) {
        Map<String, String> all = new HashMap<>(follows);
        all.put(earlier, reason);
        return new Pass(name, isOptional, transform, Map.copyOf(all));
    }

    /** It leaves other kernels as they are. */
    public Pass onlyIf(Predicate<KernelIr> applies) {
        return new Pass(name, isOptional, kernel -> applies.test(kernel) ? transform.apply(kernel) : kernel, follows);
    }
}
