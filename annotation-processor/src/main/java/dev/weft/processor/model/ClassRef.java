package dev.weft.processor.model;

/**
 * Names a class.
 *
 * @param topLevel the qualified name of the outermost class around it, by which javac can find its file
 */
public record ClassRef(String binaryName, String topLevel) {
    public static ClassRef ofTopLevel(String qualifiedName) {
        return new ClassRef(qualifiedName, qualifiedName);
    }

    /** The name without its package, for messages. */
    public String shortName() {
        int packageEnd = topLevel.lastIndexOf('.') + 1;
        return topLevel.substring(packageEnd)
                + binaryName.substring(topLevel.length()).replaceAll("\\$\\d*", ".");
    }

    /** Whether this is device code that ships with Weft, which messages and staleness checks see through. */
    public boolean isLibrary() {
        return binaryName.matches("dev\\.weft\\.(internal\\.library\\.)?[^.]+");
    }

    public boolean isJdk() {
        return binaryName.startsWith("java.") || binaryName.startsWith("javax.");
    }
}
