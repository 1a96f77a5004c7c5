package dev.weft.processor.store;

import dev.weft.processor.lower.ClassFinder;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.SortedMap;
import java.util.TreeMap;

/** The file that holds one class's device code; {@code docs/formats.md} describes it. */
public final class DeviceCodeFormat {
    private static final String MAGIC = "weft-device-code ";
    private static final int VERSION = 1;

    /** What calls and layouts depend on, beyond the members that they name. */
    record Outline(
            boolean hasConstantBodies,
            List<ClassModel.Field> fields,
            List<ClassRef> defaults,
            List<String> instanceMethods) {}

    private DeviceCodeFormat() {}

    public static String path(ClassRef name) {
        return "META-INF/weft/" + name.binaryName() + ".weft";
    }

    public static String write(ClassModel model) {
        StringBuilder text = new StringBuilder(MAGIC + VERSION + "\n");
        fingerprints(model).forEach((member, print) -> text.append(print + " " + member + "\n"));
        return text + "\n" + Tokens.write(model, true) + "\n";
    }

    public static ClassModel read(ClassRef name, String text) {
        List<String> lines = text.lines().toList();
        if (!lines.isEmpty()
                && lines.getFirst().startsWith(MAGIC)
                && !lines.getFirst().equals(MAGIC + VERSION)) {
            throw new ClassFinder.UnreadableException(
                    "the device code of " + name.shortName() + " has format "
                            + lines.getFirst().substring(MAGIC.length()) + ", and this processor reads " + VERSION
                            + "; use a later Weft",
                    null);
        }
        try {
            return Tokens.read(ClassModel.class, lines.getLast());
        } catch (IllegalArgumentException | NoSuchElementException | IndexOutOfBoundsException e) {
            throw new ClassFinder.UnreadableException(path(name) + " is damaged; recompile " + name.shortName(), e);
        }
    }

    /** Of each member. Moving code about changes none. */
    public static SortedMap<String, String> fingerprints(ClassModel model) {
        SortedMap<String, String> prints = new TreeMap<>();
        List<String> instanceMethods = model.methods().stream()
                .filter(method -> !method.isStatic())
                .map(method -> method.name().key())
                .sorted()
                .toList();
        prints.put(
                ClassModel.OUTLINE,
                digest(new Outline(model.hasConstantBodies(), model.fields(), model.defaults(), instanceMethods)));
        model.constants().forEach(constant -> prints.put(constant.name(), digest(constant)));
        model.methods().forEach(method -> prints.put(method.name().key(), digest(method)));
        return prints;
    }

    private static String digest(Record member) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256")
                    .digest(Tokens.write(member, false).getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(hash, 0, 12);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
