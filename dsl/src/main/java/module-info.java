import org.jspecify.annotations.NullMarked;

/** Weft's public API. */
@NullMarked
module dev.weft {
    requires static transitive org.jspecify;

    exports dev.weft;
    exports dev.weft.spi;
}
