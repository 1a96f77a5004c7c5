package dev.weft.examples.llama;

/** The parts of a checkpoint, in the order of the file. A matrix has a row for each of its outputs. */
enum Tensor {
    EMBEDDING,
    ATTENTION_GAIN,
    QUERY,
    KEY,
    VALUE,
    ATTENTION_OUT,
    FEED_GAIN,
    GATE,
    DOWN,
    UP,
    FINAL_GAIN,
    /** Sines and cosines, which readers work out for themselves. */
    ROTATIONS,
    CLASSIFIER;

    /** How many the file has, one after another. */
    int count(Shape shape) {
        return switch (this) {
            case EMBEDDING, FINAL_GAIN, ROTATIONS -> 1;
            case CLASSIFIER -> shape.tied() ? 0 : 1;
            default -> shape.layers();
        };
    }

    int rows(Shape shape) {
        return switch (this) {
            case ATTENTION_GAIN, FEED_GAIN, FINAL_GAIN -> 1;
            case QUERY, ATTENTION_OUT, DOWN -> shape.width();
            case KEY, VALUE -> shape.keyWidth();
            case GATE, UP -> shape.hidden();
            case EMBEDDING, CLASSIFIER -> shape.vocabulary();
            case ROTATIONS -> shape.context();
        };
    }

    int columns(Shape shape) {
        return switch (this) {
            case DOWN -> shape.hidden();
            case ROTATIONS -> shape.headWidth();
            default -> shape.width();
        };
    }

    /** Of all layers together. */
    long bytes(Shape shape) {
        return Math.multiplyExact((long) Float.BYTES * rows(shape) * columns(shape), count(shape));
    }
}
