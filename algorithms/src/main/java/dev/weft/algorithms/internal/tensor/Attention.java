package dev.weft.algorithms.internal.tensor;

import dev.weft.ArrayView;
import dev.weft.BFloat16View4;
import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.HalfView4;
import dev.weft.LaunchPlan;
import dev.weft.Range;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.move.Copier;
import java.util.function.Function;
import java.util.stream.Stream;

/** Checks a call of attention, and picks its kernel. */
public final class Attention {
    /** Positions are {@code int}s in the kernel. */
    private static final int LONGEST = 1 << 30;

    private Attention() {}

    private interface Launcher<V> {
        void launch(CommandQueue queue, Range range, V q, V k, V v, boolean isCausal, V out);
    }

    /** A kernel for one type and head size. */
    private record Variant<V extends ArrayView>(Function<Device, LaunchPlan> plan, Launcher<V> launcher) {
        void run(Arguments call, V q, V k, V v, boolean isCausal, V out) {
            check(call, q, k, v, isCausal, out);
            if (out.size() > 0) {
                int queries = FlashAttention.queries(
                        plan.apply(q.device()).tileRoute().orElseThrow());
                Range range = Range.ofGroups(Math.ceilDiv(q.extent(2), queries), q.extent(1), q.extent(0));
                launcher.launch(call.queue(), range, q, k, v, isCausal, out);
            }
        }
    }

    public static void run(Arguments call, HalfView4 q, HalfView4 k, HalfView4 v, boolean isCausal, HalfView4 out) {
        Variant<HalfView4> variant = q.extent(3) <= FlashAttention.SMALL_HEAD
                ? new Variant<>(FlashAttentionKernels::halves64Plan, FlashAttentionKernels::halves64)
                : new Variant<>(FlashAttentionKernels::halves128Plan, FlashAttentionKernels::halves128);
        variant.run(call, q, k, v, isCausal, out);
    }

    public static void run(
            Arguments call, BFloat16View4 q, BFloat16View4 k, BFloat16View4 v, boolean isCausal, BFloat16View4 out) {
        Variant<BFloat16View4> variant = q.extent(3) <= FlashAttention.SMALL_HEAD
                ? new Variant<>(FlashAttentionKernels::bfloat16s64Plan, FlashAttentionKernels::bfloat16s64)
                : new Variant<>(FlashAttentionKernels::bfloat16s128Plan, FlashAttentionKernels::bfloat16s128);
        variant.run(call, q, k, v, isCausal, out);
    }

    private static void check(Arguments call, ArrayView q, ArrayView k, ArrayView v, boolean isCausal, ArrayView out) {
        call.array("q", q.array()).array("k", k.array()).array("v", v.array()).array("out", out.array());
        String given = "q is " + shape(q) + ", k is " + shape(k) + ", v is " + shape(v) + " and out is " + shape(out)
                + ", but ";
        if (!shape(q).equals(shape(out))
                || !shape(k).equals(shape(v))
                || q.extent(0) != k.extent(0)
                || q.extent(3) != k.extent(3)) {
            throw call.refusal(
                    given
                            + "q and out must be batch x heads x queries x size, and k and v batch x shared heads x keys x size.");
        } else if (q.extent(3) > FlashAttention.LARGE_HEAD || Math.max(q.extent(2), k.extent(2)) > LONGEST) {
            throw call.refusal(given + "a head's size is at most " + FlashAttention.LARGE_HEAD
                    + ", and a sequence's length at most " + LONGEST + ".");
        } else if (q.size() > 0 && (k.extent(1) == 0 || q.extent(1) % k.extent(1) != 0)) {
            throw call.refusal(given + "the heads of q must be a multiple of those of k.");
        } else if (q.size() > 0 && k.extent(2) < (isCausal ? q.extent(2) : 1)) {
            throw call.refusal(given + "the first query then sees no key.");
        } else if (Stream.of(q, k, v).anyMatch(in -> Copier.mayOverlap(in, out))) {
            throw call.refusal("out must not overlap q, k or v.");
        }
    }

    private static String shape(ArrayView view) {
        return view.extent(0) + " x " + view.extent(1) + " x " + view.extent(2) + " x " + view.extent(3);
    }
}
