package shop.post;

/** Knows nothing of Weft. */
final class Fees {
    static final int HANDLING = 10;
}
