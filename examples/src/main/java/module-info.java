import org.jspecify.annotations.NullMarked;

/** Kernels to learn from, a demo that runs them, and two applications. */
@NullMarked
module dev.weft.examples {
    requires transitive dev.weft;
    requires dev.weft.algorithms;
    requires java.desktop;

    exports dev.weft.examples.llama;
    exports dev.weft.examples.ocean;
}
