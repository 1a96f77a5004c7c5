package dev.weft.processor.store;

import dev.weft.processor.lower.ClassFinder;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Lineage;
import dev.weft.processor.store.ModelWriter.Form;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The file that holds one class's device code; {@code docs/formats.md} describes it. */
public final class DeviceCodeFormat {
    private static final String MAGIC = "weft-device-code ";
    private static final int VERSION = 3;

    /** A class, and for each member the fingerprint that a kernel must find unchanged. */
    record Contents(ClassModel model, Map<String, String> fingerprints) {
        static Contents of(ClassModel model) {
            return new Contents(model, fingerprintsOf(model, Form.MEANING));
        }
    }

    private DeviceCodeFormat() {}

    public static String path(ClassRef name) {
        return "META-INF/weft/" + name.binaryName() + ".weft";
    }

    /** Each member also gets its fingerprint of format 1, which the kernels of that time look for. */
    public static String write(ClassModel model) {
        StringBuilder text = new StringBuilder(MAGIC + VERSION + "\n");
        for (Form form : List.of(Form.MEANING, Form.FORMAT_1)) {
            fingerprintsOf(model, form).forEach((member, print) -> text.append(print + " " + member + "\n"));
        }
        return text + "\n" + new ModelWriter(Form.WHOLE).classModel(model) + "\n";
    }

    static Contents read(ClassRef name, String text) {
        String header = text.lines().findFirst().orElse("");
        try {
            if (!header.startsWith(MAGIC)) {
                throw new IllegalArgumentException("it has no header");
            }
            int version = Integer.parseInt(header.substring(MAGIC.length()));
            if (version > VERSION) {
                throw new ClassFinder.UnreadableException(
                        "the device code of " + name.shortName() + " has format " + version
                                + ", and this processor reads formats up to " + VERSION + "; use a later Weft",
                        null);
            }
            ClassModel model = ModelReader.read(version, text.lines().toList().getLast());
            return version == 1 ? new Contents(model, fingerprintsOf(model, Form.FORMAT_1)) : Contents.of(model);
        } catch (IllegalArgumentException e) {
            throw new ClassFinder.UnreadableException(path(name) + " is damaged; recompile " + name.shortName(), e);
        }
    }

    private static SortedMap<String, String> fingerprintsOf(ClassModel model, Form form) {
        SortedMap<String, String> prints = new TreeMap<>();
        prints.put(ClassModel.OUTLINE, digest(new ModelWriter(form).outline(model)));
        Lineage lineage = model.lineage();
        if (lineage != null) {
            prints.put(ClassModel.LINEAGE, digest(new ModelWriter(Form.WHOLE).lineageAndLayouts(model, lineage)));
        }
        for (ClassModel.Constant constant : model.constants()) {
            prints.put(constant.name(), digest(new ModelWriter(form).constant(constant)));
        }
        for (ClassModel.Method method : model.methods()) {
            prints.put(method.name().key(), digest(new ModelWriter(form).method(method)));
        }
        return prints;
    }

    private static String digest(ModelWriter words) {
        try {
            byte[] hash =
                    MessageDigest.getInstance("SHA-256").digest(words.toString().getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(hash, 0, 12);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
