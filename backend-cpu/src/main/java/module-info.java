import org.jspecify.annotations.NullMarked;

/** The two devices that need no driver: {@code cpu} and {@code reference}. */
@NullMarked
module dev.weft.backend.cpu {
    requires dev.weft;

    provides dev.weft.backend.Backend with
            dev.weft.backend.cpu.CpuBackend,
            dev.weft.backend.cpu.reference.ReferenceBackend;
}
