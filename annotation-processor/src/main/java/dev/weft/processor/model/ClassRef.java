package dev.weft.processor.model;

import java.util.regex.Pattern;

/**
 * Names a class.
 *
 * @param topLevel the qualified name of the outermost class around it, by which javac can find its file
 */
public record ClassRef(String binaryName, String topLevel) {
    private static final Pattern LIBRARY = Pattern.compile("dev\\.weft\\.(internal\\.library\\.)?[^.]+");

    public static ClassRef ofTopLevel(String qualifiedName) {
        return new ClassRef(qualifiedName, qualifiedName);
    }

    /** The name without its package, for messages. */
    public String shortName() {
        int packageEnd = topLevel.lastIndexOf('.') + 1;
        return topLevel.substring(packageEnd)
                + binaryName
                        .substring(topLevel.length())
                        .replaceAll("\\$\\d+\\b", "")
                        .replaceAll("\\$\\d*", ".");
    }

    /** Whether javac prints it so: by its canonical name, or from its own name on if it is local. */
    public boolean isPrintedAs(String name) {
        String nested = binaryName.substring(topLevel.length());
        String local = nested.replaceFirst(".*\\$\\d+", "");
        return (local.equals(nested) ? binaryName : local).replace('$', '.').equals(name.replace('$', '.'));
    }

    /** Whether this is the device code of the language itself, which messages see through. */
    public boolean isLibrary() {
        return LIBRARY.matcher(binaryName).matches();
    }

    /** Whether a kernel may keep its copy of this code when a later Weft changes it. */
    public boolean shipsWithWeft() {
        return isLibrary() || binaryName.startsWith("dev.weft.algorithms.");
    }

    /** Whether a kernel can go stale by a change to this class. */
    public boolean isUsers() {
        return !isJdk() && !shipsWithWeft();
    }

    public boolean isJdk() {
        return binaryName.startsWith("java.") || binaryName.startsWith("javax.");
    }
}
