import org.jspecify.annotations.NullMarked;

/** Reductions, scans, sorting, tables, matrix products and Fourier transforms, written as Weft kernels. */
@NullMarked
module dev.weft.algorithms {
    requires transitive dev.weft;

    exports dev.weft.algorithms;
}
