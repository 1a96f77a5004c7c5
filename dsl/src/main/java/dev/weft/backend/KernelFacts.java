package dev.weft.backend;

import dev.weft.internal.kernel.DescribedKernel;
import dev.weft.spi.KernelDescription.Fault;
import dev.weft.spi.KernelDescription.Feature;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a kernel said of itself through {@link dev.weft.spi.KernelDescription}. Lists are in the order of its calls. */
public sealed interface KernelFacts permits DescribedKernel {
    /** Such as {@code Blas.saxpy}. */
    String name();

    SourceLine declaredAt();

    /** The shape that the annotation fixed, if any. */
    @Nullable
    GroupShape groupShape();

    /** As in the annotation. */
    int subGroupSize();

    /** Each with the first line that uses it. */
    Map<Feature, SourceLine> features();

    List<Parameter> parameters();

    List<LocalArray> localArrays();

    List<FaultSite> faultSites();

    List<PrintSite> printSites();

    default boolean uses(Feature feature) {
        return features().containsKey(feature);
    }

    /** Line 0 stands for the whole file. */
    record SourceLine(String file, int line) {
        @Override
        public String toString() {
            return line == 0 ? file : file + ":" + line;
        }
    }

    record GroupShape(int x, int y, int z) {
        /** The number of axes up to the last that has more than one item. */
        public int rank() {
            return z > 1 ? 3 : y > 1 ? 2 : 1;
        }

        @Override
        public String toString() {
            return x + (rank() > 1 ? " x " + y : "") + (rank() > 2 ? " x " + z : "");
        }
    }

    sealed interface Parameter {
        String name();

        /** How many of the launch's words it takes. */
        int words();
    }

    record ScalarParameter(String name, int bytes) implements Parameter {
        @Override
        public int words() {
            return Math.ceilDiv(bytes, Long.BYTES);
        }
    }

    /** An array ({@code rank} 0) or a view. */
    record ArrayParameter(String name, int rank, boolean read, boolean written, boolean steers) implements Parameter {
        @Override
        public int words() {
            return 2 + 2 * rank;
        }
    }

    record LocalArray(String name, int elementBytes, boolean sizedAtLaunch, SourceLine declaredAt) {
        /** The memory for so many elements: at least one, rounded up to 16 bytes. */
        public long bytes(int length) {
            return Math.ceilDiv(Math.max(1L, length) * elementBytes, 16) * 16;
        }
    }

    /** {@code subject} names the array, or holds the message; it may be empty. */
    record FaultSite(Fault kind, String subject, SourceLine at) {}

    /** {@code types} has a descriptor letter for each argument. */
    record PrintSite(String format, String types) {}
}
