import org.jspecify.annotations.NullMarked;

/** Weft against its peers. */
@NullMarked
module dev.weft.benchmarks {
    requires dev.weft;
    requires dev.weft.algorithms;
    requires dev.weft.examples;
    requires java.compiler;
    requires jdk.management;
    requires org.lwjgl;
    requires org.lwjgl.opencl;

    opens dev.weft.benchmarks.wide to
            dev.weft;
}
