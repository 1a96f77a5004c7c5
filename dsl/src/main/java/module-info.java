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
    exports dev.weft.backend.support to
            dev.weft.algorithms,
            dev.weft.all,
            dev.weft.backend.cpu,
            dev.weft.backend.levelzero,
            dev.weft.backend.opencl;
    exports dev.weft.backend.gpu to
            dev.weft.backend.levelzero,
            dev.weft.backend.opencl;
    exports dev.weft.internal.plan to
            dev.weft.all,
            dev.weft.backend.levelzero;
    exports dev.weft.internal.runtime to
            dev.weft.all;
    exports dev.weft.backend.spirv to
            dev.weft.backend.levelzero,
            dev.weft.backend.opencl;

    uses dev.weft.backend.Backend;
}
