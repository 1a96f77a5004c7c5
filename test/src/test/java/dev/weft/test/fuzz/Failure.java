package dev.weft.test.fuzz;

/**
 * Something that went wrong with a random kernel.
 *
 * @param where a device's id, or {@link #JAVAC}
 * @param kind what a smaller kernel must share with this one to count as the same failure
 */
record Failure(RandomKernel kernel, String where, String kind, String detail) {
    static final String JAVAC = "javac";
    static final String WRONG_RESULT = "wrong result";

    private static final int KIND_LENGTH = 60;

    /** One whose kind is the start of its message, less the numbers. */
    static Failure ofMessage(RandomKernel kernel, String where, String message) {
        String kind = message.lines().findFirst().orElse("").replaceAll("\\d+", "");
        return new Failure(kernel, where, kind.substring(0, Math.min(kind.length(), KIND_LENGTH)), message);
    }

    boolean isLike(Failure other) {
        return where.equals(other.where) && kind.equals(other.kind);
    }

    /** The source, followed by the failure as a comment, so that line numbers hold. */
    String report() {
        return kernel.source() + "\n" + (where + ": " + detail).replaceAll("(?m)^", "// ") + "\n";
    }

    @Override
    public String toString() {
        return "seed " + kernel.seed() + " on " + where + ": "
                + detail.lines().findFirst().orElse("");
    }
}
