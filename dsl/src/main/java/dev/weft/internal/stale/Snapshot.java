package dev.weft.internal.stale;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The class files of a top-level class and those in it, as javac last wrote them with the processor on. If they differ
 * now in something that a kernel uses, javac has run without the processor.
 */
final class Snapshot {
    private static final String FOLDER = "META-INF/weft/";
    private static final String HEADER = "weft-classes 1";

    private final String storedAs;
    private final String packageNow;
    private final Map<String, List<String>> members = new HashMap<>();

    /** Shading moves the classes to another package, and leaves the resources where they are. */
    Snapshot(String storedAs, String packageNow) {
        this.storedAs = storedAs;
        this.packageNow = packageNow;
    }

    void use(String simpleName, List<String> used) {
        members.put(simpleName, used);
    }

    private String nameThen() {
        return storedAs.substring(FOLDER.length());
    }

    private String nameNow() {
        return packageNow + ClassPath.simpleName(nameThen());
    }

    String deviceCodeOf(String simpleName) {
        return FOLDER + ClassPath.packageOf(nameThen()) + simpleName + ".weft";
    }

    /** Names the first member that differs. The kernel's other snapshots say where their classes have moved. */
    Optional<String> change(ClassPath classPath, Collection<Snapshot> all) {
        for (Map.Entry<String, byte[]> then : classFiles(classPath).entrySet()) {
            byte[] now = classPath.classFile(packageNow + then.getKey()).orElse(then.getValue());
            if (!Arrays.equals(then.getValue(), now)) {
                Optional<String> change = change(then.getKey(), then.getValue(), now, all);
                if (change.isPresent()) {
                    return change;
                }
            }
        }
        return Optional.empty();
    }

    private Optional<String> change(String simpleName, byte[] fileThen, byte[] fileNow, Collection<Snapshot> all) {
        Map<String, String> namesThen = new HashMap<>();
        Map<String, String> namesNow = new HashMap<>();
        for (Snapshot other : all) {
            namesThen.put(other.nameThen(), other.nameThen());
            namesNow.put(other.nameNow(), other.nameThen());
        }
        Disassembly then = new Disassembly(fileThen, namesThen);
        Disassembly now = new Disassembly(fileNow, namesNow);
        if (now.isInstrumented()) {
            return Optional.empty();
        }
        Optional<String> member = members.getOrDefault(simpleName, List.of()).stream()
                .filter(used ->
                        !used.equals(Disassembly.EVERYTHING) && !then.of(used).equals(now.of(used)))
                .findFirst();
        if (member.isPresent()) {
            return member.map(used -> used + " in " + packageNow + simpleName);
        }
        // javac keeps the cases of switches on enums in a class of their own.
        boolean needsAll =
                then.isSynthetic() || members.values().stream().anyMatch(used -> used.contains(Disassembly.EVERYTHING));
        return needsAll && !then.of(Disassembly.EVERYTHING).equals(now.of(Disassembly.EVERYTHING))
                ? Optional.of(nameNow())
                : Optional.empty();
    }

    /** By simple name. There are none if the class is no device code, or the processor could not see its files. */
    private Map<String, byte[]> classFiles(ClassPath classPath) {
        String resource = storedAs + ".classes";
        Map<String, byte[]> files = new LinkedHashMap<>();
        byte[] stored = classPath.read(resource).orElse(null);
        if (stored == null) {
            return files;
        }
        try (DataInputStream input = new DataInputStream(new ByteArrayInputStream(stored))) {
            if (!input.readUTF().equals(HEADER)) {
                throw new IOException("it does not start with '" + HEADER + "'");
            }
            while (input.available() > 0) {
                String name = input.readUTF();
                int length = input.readInt();
                if (length < 0 || length > input.available()) {
                    throw new IOException("it is cut short");
                }
                files.put(name, input.readNBytes(length));
            }
            return files;
        } catch (IOException e) {
            throw new UncheckedIOException(
                    resource
                            + " is damaged, or from a later Weft. Keep META-INF/weft unfiltered when repackaging classes.",
                    e);
        }
    }
}
