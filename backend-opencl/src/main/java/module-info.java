import org.jspecify.annotations.NullMarked;

/** The {@code opencl:N} devices. */
@NullMarked
module dev.weft.backend.opencl {
    requires dev.weft.backend.common;
    requires org.lwjgl;
    requires org.lwjgl.opencl;

    provides dev.weft.backend.Backend with
            dev.weft.backend.opencl.OpenClBackend;
}
