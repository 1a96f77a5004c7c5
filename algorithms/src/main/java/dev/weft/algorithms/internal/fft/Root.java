package dev.weft.algorithms.internal.fft;

/** A root of unity, with the same bits on every host. */
record Root(double re, double im) {
    /** {@code k / n} of a clockwise turn. Quarter turns are taken out exactly, which keeps the angle small. */
    static Root of(long k, long n) {
        long quarters = 4 * Math.floorMod(k, n);
        long whole = (quarters + n / 2) / n;
        double angle = Math.PI / 2 * ((double) (quarters - whole * n) / (double) n);
        double cos = StrictMath.cos(angle);
        double sin = StrictMath.sin(angle);
        return switch ((int) (whole % 4)) {
            case 0 -> new Root(cos, -sin);
            case 1 -> new Root(-sin, -cos);
            case 2 -> new Root(-cos, sin);
            default -> new Root(sin, cos);
        };
    }
}
