import org.jspecify.annotations.NullMarked;

/** The {@code levelzero:N} devices. */
@NullMarked
@SuppressWarnings("module") // The command line is built after this module.
module dev.weft.backend.levelzero {
    requires dev.weft.backend.common;

    exports dev.weft.backend.levelzero.aot to
            dev.weft.all;

    provides dev.weft.backend.Backend with
            dev.weft.backend.levelzero.LevelZeroBackend;
}
