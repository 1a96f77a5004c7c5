package dev.weft.processor.ir;

/** Names a block or a loop that can be left. Compared by identity. */
public final class Label {
    private final String name;

    public Label(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }
}
