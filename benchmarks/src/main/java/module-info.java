import org.jspecify.annotations.NullMarked;

/** Weft against hand-written OpenCL C. */
@NullMarked
module dev.weft.benchmarks {
    requires dev.weft;
    requires org.lwjgl;
    requires org.lwjgl.opencl;
}
