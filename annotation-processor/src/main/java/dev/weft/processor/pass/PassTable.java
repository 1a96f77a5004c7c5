package dev.weft.processor.pass;

import dev.weft.processor.ir.KernelIr;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Passes in the order in which they run. Making one checks each pass's rules of order. */
public record PassTable(List<Pass> passes) {
    public PassTable {
        Set<String> earlier = new HashSet<>();
        for (Pass pass : passes) {
            pass.follows().forEach((name, reason) -> {
                if (!earlier.contains(name)) {
                    throw new IllegalStateException(pass.name() + " must come after " + name + ": " + reason);
                }
            });
            earlier.add(pass.name());
        }
    }

    public static PassTable of(Pass... passes) {
        return new PassTable(List.of(passes));
    }

    public PassTable then(Pass... more) {
        return new PassTable(Stream.concat(passes.stream(), Stream.of(more)).toList());
    }

    public PassTable then(PassTable more) {
        return then(more.passes.toArray(Pass[]::new));
    }

    /** With a target's own way of doing one of the passes. */
    public PassTable with(String name, UnaryOperator<KernelIr> transform) {
        if (passes.stream().noneMatch(pass -> pass.name().equals(name))) {
            throw new IllegalArgumentException("there is no pass " + name);
        }
        return new PassTable(passes.stream()
                .map(pass ->
                        pass.name().equals(name) ? new Pass(name, pass.isOptional(), transform, pass.follows()) : pass)
                .toList());
    }

    /** The same table, in which the passes of these names do nothing. */
    public PassTable without(Set<String> names) {
        return new PassTable(passes.stream()
                .map(pass -> names.contains(pass.name()) ? pass.onlyIf(_ -> false) : pass)
                .toList());
    }

    /** See {@link Pass#onlyIf}. */
    public PassTable onlyIf(Predicate<KernelIr> applies) {
        return new PassTable(passes.stream().map(pass -> pass.onlyIf(applies)).toList());
    }
}
