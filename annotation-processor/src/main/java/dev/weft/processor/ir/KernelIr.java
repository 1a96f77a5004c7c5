package dev.weft.processor.ir;

import dev.weft.processor.model.Signature;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One kernel, with its helpers inlined.
 *
 * @param needsIntX where it first asks for an x coordinate or size as an {@code int}
 * @param size of its source, as {@link Limits#SIZE} counts it before any loop is unrolled
 * @param fixedAbi null until the passes that all targets share are over
 */
public record KernelIr(
        Signature signature,
        Origin origin,
        List<Argument> arguments,
        @Nullable Origin needsIntX,
        int size,
        MathLibrary library,
        @Nullable KernelAbi fixedAbi,
        Contract contract,
        List<Stmt> body) {
    /** As lowering leaves it. */
    public static KernelIr of(
            Signature signature,
            Origin origin,
            List<Argument> arguments,
            @Nullable Origin needsIntX,
            int size,
            MathLibrary library,
            List<Stmt> body) {
        return new KernelIr(signature, origin, arguments, needsIntX, size, library, null, Contract.NONE, body);
    }

    public KernelIr withBody(List<Stmt> other) {
        return new KernelIr(signature, origin, arguments, needsIntX, size, library, fixedAbi, contract, other);
    }

    public KernelIr under(Contract other) {
        return new KernelIr(signature, origin, arguments, needsIntX, size, library, fixedAbi, other, body);
    }

    /** A twin, whose guard has these conditions too. */
    public KernelIr requiring(Collection<Expr> conditions) {
        Contract.Guard guard = Objects.requireNonNull(contract.guard());
        List<Expr> all = Stream.concat(guard.conditions().stream(), conditions.stream())
                .filter(condition -> !condition.equals(Exprs.TRUE))
                .distinct()
                .toList();
        return under(contract.guardedBy(new Contract.Guard(guard.terms(), all)));
    }

    /** As if its annotation had said so. */
    public KernelIr withOptions(Signature.Options other) {
        Signature changed = signature.with(other);
        return new KernelIr(changed, origin, arguments, needsIntX, size, library, fixedAbi, contract, body);
    }

    public KernelIr calledBy(KernelAbi abi) {
        List<Argument> all = Stream.concat(
                        arguments.stream(), Stream.ofNullable(abi.passing().spill()))
                .distinct()
                .toList();
        return new KernelIr(signature, origin, all, needsIntX, size, library, abi, contract, body);
    }

    public KernelAbi abi() {
        return Objects.requireNonNull(fixedAbi, "the ABI is not fixed yet");
    }

    public Signature.Options options() {
        return signature.options();
    }

    /** Whether it takes a {@code GroupItem}. */
    public boolean hasGroups() {
        return signature.groups();
    }

    public boolean isTwin() {
        return contract.guard() != null;
    }

    /** Whether it is the twin that takes only the usual launches, and of which passes may ask more. */
    public boolean isTuned() {
        return contract.overlap().isRuledOut();
    }

    public List<Argument.Array> arrays() {
        return arguments.stream()
                .filter(Argument.Array.class::isInstance)
                .map(Argument.Array.class::cast)
                .toList();
    }

    /** The argument that a memory is, if it is global. */
    public Optional<Argument.Array> argument(Memory memory) {
        return arrays().stream().filter(array -> array.memory().equals(memory)).findFirst();
    }

    /** How many units a memory's start is past an address that is aligned for any access. */
    public Expr startOf(Memory memory) {
        return argument(memory).map(array -> array.offset().read()).orElse(Exprs.ofLong(0));
    }

    /** The numbers of its arguments, in the order of a launch's words. */
    public List<Variable> words() {
        return arguments.stream().flatMap(argument -> argument.words().stream()).toList();
    }
}
