package dev.weft.processor.store;

import dev.weft.processor.front.Sources;
import dev.weft.processor.lower.ClassFinder;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.store.DeviceCodeFormat.Contents;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Finds a class in the sources being compiled, or else in the device code beside its class file. A record needs neither. */
public final class Library implements ClassFinder {
    private final Sources sources;
    private final Map<ClassRef, Optional<Contents>> stored = new HashMap<>();
    private final Map<ClassRef, Contents> compiling = new HashMap<>();
    private final Map<ClassRef, Optional<ClassModel>> records = new HashMap<>();

    public Library(Sources sources) {
        this.sources = sources;
    }

    @Override
    public Optional<ClassModel> find(ClassRef name) {
        return sources.find(name)
                .or(() -> stored(name).map(Contents::model))
                .or(() -> records.computeIfAbsent(name, sources::compiledRecord));
    }

    @Override
    public List<ClassRef> supertypes(ClassRef name) {
        return sources.supertypes(name);
    }

    public String fingerprint(ClassRef name, String member) {
        Contents contents = sources.find(name)
                .map(model -> compiling.computeIfAbsent(name, _ -> Contents.of(model)))
                .or(() -> stored(name))
                .orElseThrow();
        return Objects.requireNonNull(contents.fingerprints().get(member));
    }

    private Optional<Contents> stored(ClassRef name) {
        return stored.computeIfAbsent(name, _ -> sources.classFile(name).flatMap(file -> load(name, file)));
    }

    /** Going by the class file works alike for folders and jars, on the class path and the module path. */
    private static Optional<Contents> load(ClassRef name, URI classFile) {
        String root = classFile.toString();
        for (int levels = name.topLevel().split("\\.", -1).length; levels > 0; levels--) {
            root = root.substring(0, root.lastIndexOf('/'));
        }
        try {
            String path = new URI(null, null, "/" + DeviceCodeFormat.path(name), null).toASCIIString();
            URLConnection connection = URI.create(root + path).toURL().openConnection();
            // A cached jar would stay open, and stale, in a build daemon.
            connection.setUseCaches(false);
            try (InputStream input = connection.getInputStream()) {
                return Optional.of(
                        DeviceCodeFormat.read(name, new String(input.readAllBytes(), StandardCharsets.UTF_8)));
            }
        } catch (FileNotFoundException _) {
            return Optional.empty();
        } catch (IOException | java.net.URISyntaxException e) {
            throw new UnreadableException("cannot read the device code of " + name.shortName() + ": " + e, e);
        }
    }
}
