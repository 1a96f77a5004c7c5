package dev.weft.internal.kernel;

import dev.weft.backend.KernelFacts;
import dev.weft.internal.foreign.ForeignCode;
import dev.weft.spi.KernelDescription.Feature;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code foreign} says where the kernel is, if Weft did not compile it. */
public record DescribedKernel(
        String name,
        SourceLine declaredAt,
        @Nullable GroupShape groupShape,
        int subGroupSize,
        Map<Feature, SourceLine> features,
        List<Parameter> parameters,
        List<LocalArray> localArrays,
        List<FaultSite> faultSites,
        List<PrintSite> printSites,
        @Nullable ForeignCode foreign,
        @Nullable AssumedWidth assumedWidth)
        implements KernelFacts {
    /** Where a kernel is, if Weft did not compile it. */
    public static @Nullable ForeignCode foreignOf(KernelFacts kernel) {
        return ((DescribedKernel) kernel).foreign;
    }

    /** The sizes of sub-group that a line of the kernel is written for. */
    public record AssumedWidth(int least, int most, SourceLine at) {
        /** A sub-group has no more lanes than its group has items. */
        public boolean allows(int size, int items) {
            return size >= Math.min(least, items) && Math.min(size, items) <= most;
        }

        @Override
        public String toString() {
            return least == most
                    ? "" + least
                    : most == Integer.MAX_VALUE
                            ? "at least " + least
                            : least == 1 ? "at most " + most : least + " to " + most;
        }
    }
}
