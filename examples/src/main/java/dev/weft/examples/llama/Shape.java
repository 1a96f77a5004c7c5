package dev.weft.examples.llama;

/**
 * The sizes of a model.
 *
 * @param width the numbers that stand for a token
 * @param hidden the width inside a feed-forward network
 * @param keyHeads the heads of keys and values, each of which serves as many heads of queries
 * @param context the most tokens in a text
 * @param tied whether the embedding is also the classifier
 */
public record Shape(
        int width, int hidden, int layers, int heads, int keyHeads, int vocabulary, int context, boolean tied) {
    /** What keeps a normalisation from dividing by zero. */
    static final float EPSILON = 1e-5f;

    /** Its powers are the wavelengths of the rotations that tell positions apart. */
    static final double ROTARY_BASE = 10_000;

    private static final int LARGEST = 1 << 24;

    public Shape {
        requireSize("width", width);
        requireSize("hidden width", hidden);
        requireSize("number of layers", layers);
        requireSize("number of heads", heads);
        requireSize("number of key heads", keyHeads);
        requireSize("vocabulary", vocabulary);
        requireSize("context", context);
        if (heads % keyHeads != 0) {
            throw new IllegalArgumentException(heads + " heads cannot share " + keyHeads + " key heads equally");
        }
        if (width % (Runs.LENGTH * heads) != 0 || width / heads > Attention.GROUP) {
            throw new IllegalArgumentException("a width of " + width + " does not give each of " + heads
                    + " heads a multiple of " + Runs.LENGTH + ", up to " + Attention.GROUP);
        }
    }

    private static void requireSize(String name, int size) {
        if (size < 1 || size > LARGEST) {
            throw new IllegalArgumentException("the " + name + " is " + size + ", but must be from 1 to " + LARGEST);
        }
    }

    public int headWidth() {
        return width / heads;
    }

    /** Of all of a token's keys, or of its values. */
    public int keyWidth() {
        return keyHeads * headWidth();
    }

    /** How many of its matrices' weights the prediction of a token reads. */
    public long weightsPerToken() {
        return (layers * (2L * width + 2L * keyWidth() + 3L * hidden) + vocabulary) * width;
    }
}
