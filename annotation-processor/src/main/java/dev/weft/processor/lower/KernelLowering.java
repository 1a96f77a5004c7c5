package dev.weft.processor.lower;

import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Signature;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Lowers one kernel. */
public final class KernelLowering {

    /**
     * A kernel, and what it took from other files.
     *
     * @param subGroupCalls the methods of {@code SubGroup} that the user's code calls, with all shuffles as one
     * @param asksRoute whether a tile kernel's code may depend on its route
     * @param outline if the kernel may assume a size of sub-group, its code with Weft's own operations left unexpanded
     */
    public record Result(
            KernelIr kernel,
            Dependencies dependencies,
            Set<String> subGroupCalls,
            boolean asksRoute,
            Optional<KernelIr> outline) {
        public Result withKernel(KernelIr other) {
            return new Result(other, dependencies, subGroupCalls, asksRoute, outline);
        }
    }

    private KernelLowering() {}

    /** Throws {@link Refusal} at the first thing that the language does not allow. Each helper that stays a routine is simplified. */
    public static Result lower(Signature signature, ClassFinder finder, UnaryOperator<KernelIr> simplify) {
        Result result = lower(signature, finder, simplify, _ -> {});
        Set<String> calls = result.subGroupCalls;
        if (signature.options().subGroupSize() > 0
                || calls.contains("size")
                || Collections.disjoint(calls, Set.of("shuffle", "broadcast", "ballot"))) {
            return result;
        }
        KernelIr outline = lower(signature, finder, simplify, context -> context.itemMethods.setOutlines(true)).kernel;
        return new Result(result.kernel, result.dependencies, calls, false, Optional.of(outline));
    }

    /** Likewise for a tile kernel, on the route that has this name in {@code dev.weft.TileRoute}. */
    public static Result lowerTiles(
            Signature signature, ClassFinder finder, UnaryOperator<KernelIr> simplify, String route) {
        return lower(signature, finder, simplify, context -> context.tileMethods.setRoute(route));
    }

    private static Result lower(
            Signature signature, ClassFinder finder, UnaryOperator<KernelIr> simplify, Consumer<Lowering> setUp) {
        MethodRef own = signature.factory().orElse(signature.method());
        ClassModel home = finder.find(own.owner()).orElseThrow();
        Origin start = new Origin(home.method(own.key()).orElseThrow().position(), own.toString(), null);
        Findings findings = new Findings(signature.options().checked(), Set.of(), Map.of());
        // A template's stored code may be missing or damaged, which its factory takes the blame for.
        Lowering lookup = new Lowering(signature, finder, home, start, simplify, findings);
        ClassModel owner = lookup.classes.get(signature.method().owner());
        ClassModel.Method method = lookup.calls.find(owner, signature.method());
        Origin origin = new Origin(method.position(), signature.method().toString(), null);
        while (true) {
            Lowering context = new Lowering(signature, finder, home, origin, simplify, findings);
            setUp.accept(context);
            try {
                Builder.Fragment<Value> body = context.code.branch(() -> {
                    List<Value> values = new ArrayList<>(List.of(Value.Token.ITEM));
                    values.addAll(context.parameters.declare(
                            signature.parameters(),
                            method.parameters().subList(1, method.parameters().size())));
                    return context.calls.inline(context.classes.get(owner.name()), method, Value.Token.NOTHING, values);
                });
                findings = findings.after(context);
                if (findings.equals(context.findings)) {
                    return finish(context, signature, origin, body.statements());
                }
            } catch (Findings.Outgrown outgrown) {
                findings = outgrown.findings;
            }
        }
    }

    private static Result finish(Lowering context, Signature signature, Origin origin, List<Stmt> body) {
        List<Stmt> resolved = context.choices.resolve(new CarriedArrays(context).apply(body));
        KernelIr kernel = KernelIr.of(
                signature,
                origin,
                context.parameters.arguments(),
                context.itemMethods.needsIntX(),
                context.size(),
                context.library,
                context.unset.prove(resolved));
        return new Result(
                kernel,
                context.classes.dependencies(),
                context.itemMethods.subGroupCalls(),
                context.tileMethods.asksRoute(),
                Optional.empty());
    }
}
