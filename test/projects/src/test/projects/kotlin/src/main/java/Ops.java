import dev.weft.*;

public final class Ops {
    @Kernel
    public static void twice(WorkItem it, FloatArray y) {
        y.set(it.index(), 2 * y.get(it.index()));
    }
}
