package dev.weft.processor.model;

/**
 * A place in Java source.
 *
 * @param text the source of a condition, for messages that quote it; empty elsewhere
 */
public record Position(String file, int line, String text) {
    @Override
    public String toString() {
        return file + ":" + line;
    }
}
