package dev.weft.processor.target;

import dev.weft.processor.gpu.GpuCosts;
import dev.weft.processor.gpu.GpuPasses;
import dev.weft.processor.gpu.SpeculateArithmetic;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Type;
import dev.weft.processor.pass.PassTable;
import java.util.Map;
import java.util.Optional;

/** What NVIDIA's GPUs do in their own way, for the two targets that reach them. */
public final class NvidiaArithmetic {
    public static final Routine IS_AVAILABLE = Routine.intrinsic("has_quick_arithmetic", Type.BOOLEAN);
    public static final Routine DIVIDE = Routine.intrinsic("quick_divide", Type.FLOAT, Type.FLOAT, Type.FLOAT);
    public static final Routine SQRT = Routine.intrinsic("quick_sqrt", Type.FLOAT, Type.FLOAT);
    public static final Routine ALL_IN_STEP = Routine.intrinsic("all_in_step", Type.BOOLEAN, Type.BOOLEAN);

    public static final Routine FROM_HALF = Routine.intrinsic("from_half", Type.FLOAT, Type.INT);

    /** Every NaN becomes the same one. */
    public static final Routine TO_HALF = Routine.intrinsic("to_half", Type.INT, Type.FLOAT);

    /** By the library's routine that each stands for. */
    public static final Map<String, Routine> CONVERSIONS =
            Map.of(GpuCosts.FROM_HALF, FROM_HALF, GpuCosts.TO_HALF, TO_HALF);

    /** One table, so that its passes run once for both. */
    public static final PassTable TUNING = GpuPasses.tuning(
            Optional.of(new SpeculateArithmetic.Intrinsics(IS_AVAILABLE.call(), DIVIDE, SQRT, ALL_IN_STEP)));

    private NvidiaArithmetic() {}
}
