import org.jspecify.annotations.NullMarked;

/** Weft's API and algorithms, together with every back end. */
@NullMarked
module dev.weft.all {
    requires transitive dev.weft;
    requires transitive dev.weft.algorithms;
    requires dev.weft.backend.cpu;
    requires dev.weft.backend.cuda;
    requires dev.weft.backend.levelzero;
    requires dev.weft.backend.opencl;
    requires static jdk.compiler;

    exports dev.weft.script;
}
