import org.jspecify.annotations.NullMarked;

/** Weft's public API. */
@NullMarked
@SuppressWarnings("module") // The back ends are built after this module.
module dev.weft {
    requires static jdk.jfr;
    requires static transitive org.jspecify;

    exports dev.weft;
    exports dev.weft.backend;
    exports dev.weft.spi;
    exports dev.weft.internal.array to
            dev.weft.algorithms,
            dev.weft.backend.cpu;
    exports dev.weft.internal.cache to
            dev.weft.backend.common,
            dev.weft.backend.levelzero;
    exports dev.weft.internal.device to
            dev.weft.all;
    exports dev.weft.internal.driver to
            dev.weft.backend.common,
            dev.weft.backend.cuda,
            dev.weft.backend.levelzero,
            dev.weft.backend.opencl;
    exports dev.weft.internal.fault to
            dev.weft.backend.cpu;
    exports dev.weft.internal.foreign to
            dev.weft.backend.common,
            dev.weft.backend.cuda,
            dev.weft.backend.levelzero,
            dev.weft.backend.opencl;
    exports dev.weft.internal.kernel to
            dev.weft.all,
            dev.weft.backend.common,
            dev.weft.backend.cuda,
            dev.weft.backend.levelzero,
            dev.weft.backend.opencl;
    exports dev.weft.internal.threads to
            dev.weft.backend.cpu;

    uses dev.weft.backend.Backend;
}
