package dev.weft.processor.store;

import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import dev.weft.processor.model.ClassRef;
import java.io.DataOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.TypeElement;
import javax.tools.StandardLocation;

/**
 * Keeps a copy of the class files that javac writes beside kernels and device code. By these the run time notices a
 * later build that ran no processor. {@code docs/formats.md} describes the file.
 */
public final class Snapshots implements TaskListener {
    private static final String HEADER = "weft-classes 1";

    private final ProcessingEnvironment environment;
    /** The binary names of the classes that were written for each top-level class. */
    private final Map<String, SortedSet<String>> nests = new LinkedHashMap<>();

    private final Map<String, TypeElement> origins = new HashMap<>();
    private final Set<String> awaited = new HashSet<>();
    private boolean hasAnalysed;

    public Snapshots(ProcessingEnvironment environment) {
        this.environment = environment;
    }

    /** Shading rewrites a string that starts with a class's package, so generated code names the files by this. */
    public static String stem(String topLevel) {
        return "META-INF/weft/" + topLevel;
    }

    public void keep(ClassRef name, TypeElement topLevel) {
        if (name.isUsers()) {
            nests.putIfAbsent(name.topLevel(), new TreeSet<>());
            origins.put(name.topLevel(), topLevel);
        }
    }

    /** If the build fails before it writes this class, the kernels in it are old, and the old copies must stay too. */
    public void await(String codeClass) {
        awaited.add(codeClass);
    }

    @Override
    public void finished(TaskEvent event) {
        switch (event.getKind()) {
            case ANALYZE -> hasAnalysed = true;
            case GENERATE -> generated(event.getTypeElement());
            case COMPILATION -> {
                // Under -proc:only another javac writes the classes, and the copies are emptied.
                if (awaited.isEmpty() || !hasAnalysed) {
                    nests.forEach(this::write);
                }
            }
            default -> {}
        }
    }

    private void generated(TypeElement type) {
        String name = environment.getElementUtils().getBinaryName(type).toString();
        awaited.remove(name);
        nests.forEach((topLevel, classes) -> {
            if (name.equals(topLevel) || name.startsWith(topLevel + "$")) {
                classes.add(name);
            }
        });
    }

    private void write(String topLevel, SortedSet<String> classes) {
        if (classes.isEmpty() && hasAnalysed) {
            return;
        }
        try {
            Map<String, byte[]> files = read(classes);
            try (DataOutputStream output = new DataOutputStream(environment
                    .getFiler()
                    .createResource(
                            StandardLocation.CLASS_OUTPUT, "", stem(topLevel) + ".classes", origins.get(topLevel))
                    .openOutputStream())) {
                output.writeUTF(HEADER);
                for (Map.Entry<String, byte[]> file : files.entrySet()) {
                    output.writeUTF(file.getKey());
                    output.writeInt(file.getValue().length);
                    output.write(file.getValue());
                }
            }
        } catch (IOException e) {
            environment.getMessager().printError("Weft cannot write its output for " + topLevel + ": " + e);
        }
    }

    /** By simple name. A build that keeps its classes in memory has no files. */
    private Map<String, byte[]> read(SortedSet<String> classes) throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        for (String name : classes) {
            try (InputStream input = environment
                    .getFiler()
                    .getResource(StandardLocation.CLASS_OUTPUT, "", name.replace('.', '/') + ".class")
                    .openInputStream()) {
                files.put(name.substring(name.lastIndexOf('.') + 1), input.readAllBytes());
            } catch (NoSuchFileException | FileNotFoundException _) {
                return Map.of();
            }
        }
        return files;
    }
}
