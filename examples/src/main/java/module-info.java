import org.jspecify.annotations.NullMarked;

/** Kernels to learn from, and a demo that runs them. */
@NullMarked
module dev.weft.examples {
    requires dev.weft;
    requires java.desktop;
}
