package dev.weft.script;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads what javac wrote, from memory, so that no folder has to outlive the compilation. */
final class CompiledFiles extends ClassLoader {
    private final Map<String, byte[]> files = new TreeMap<>();

    CompiledFiles(ClassLoader parent) {
        super(parent);
    }

    /** Moves a folder's files here, and deletes it. */
    void take(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.sorted(Comparator.reverseOrder()).toList()) {
                if (Files.isRegularFile(file)) {
                    files.put(
                            folder.relativize(file).toString().replace(File.separatorChar, '/'),
                            Files.readAllBytes(file));
                }
                Files.delete(file);
            }
        }
    }

    Set<String> paths() {
        return files.keySet();
    }

    /** Its own classes come first, so that text which was edited is not hidden by an older build on the class path. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] code = files.get(name.replace('.', '/') + ".class");
        if (code == null) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, code, 0, code.length);
        }
    }

    @Override
    public @Nullable URL getResource(String name) {
        byte[] content = files.get(name);
        if (content == null) {
            return super.getResource(name);
        }
        URLStreamHandler handler = new URLStreamHandler() {
            @Override
            protected URLConnection openConnection(URL url) {
                return new URLConnection(url) {
                    @Override
                    public void connect() {}

                    @Override
                    public InputStream getInputStream() {
                        return new ByteArrayInputStream(content);
                    }
                };
            }
        };
        try {
            return URL.of(URI.create("weft-script:/file"), handler);
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
