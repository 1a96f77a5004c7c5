import org.jspecify.annotations.NullMarked;

/** The {@code cuda:N} devices. */
@NullMarked
module dev.weft.backend.cuda {
    requires dev.weft.backend.common;

    provides dev.weft.backend.Backend with
            dev.weft.backend.cuda.CudaBackend;
}
