import org.jspecify.annotations.NullMarked;

/** What the back ends of drivers share. It is not for users, and may change in any release. */
@NullMarked
@SuppressWarnings("module") // The back ends are built after this module.
module dev.weft.backend.common {
    requires transitive dev.weft;

    exports dev.weft.backend.common to
            dev.weft.backend.cuda,
            dev.weft.backend.levelzero,
            dev.weft.backend.opencl;
    exports dev.weft.backend.common.abi to
            dev.weft.backend.cuda,
            dev.weft.backend.levelzero,
            dev.weft.backend.opencl;
    exports dev.weft.backend.common.build to
            dev.weft.backend.cuda,
            dev.weft.backend.levelzero,
            dev.weft.backend.opencl;
    exports dev.weft.backend.common.intel to
            dev.weft.backend.levelzero,
            dev.weft.backend.opencl;
    exports dev.weft.backend.common.report to
            dev.weft.backend.cuda,
            dev.weft.backend.levelzero,
            dev.weft.backend.opencl;
    exports dev.weft.backend.common.spirv to
            dev.weft.backend.levelzero,
            dev.weft.backend.opencl;
    exports dev.weft.backend.common.system to
            dev.weft.backend.cuda,
            dev.weft.backend.levelzero,
            dev.weft.backend.opencl;
}
