package dev.weft.processor.front;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** The JDK, and a class path made of class files that the user's javac has found. */
final class ShadowClassPath extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private final Map<String, List<JavaFileObject>> packages = new HashMap<>();

    private static final class Named extends ForwardingJavaFileObject<JavaFileObject> {
        private final String binaryName;

        Named(String binaryName, JavaFileObject file) {
            super(file);
            this.binaryName = binaryName;
        }
    }

    ShadowClassPath(JavaCompiler compiler, Map<String, JavaFileObject> classFiles) throws IOException {
        super(compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8));
        fileManager.setLocation(StandardLocation.CLASS_PATH, List.of());
        classFiles.forEach((name, file) -> packages.computeIfAbsent(
                        name.substring(0, Math.max(0, name.lastIndexOf('.'))), _ -> new ArrayList<>())
                .add(new Named(name, file)));
    }

    @Override
    public Iterable<JavaFileObject> list(
            Location location, String name, Set<JavaFileObject.Kind> kinds, boolean recurse) throws IOException {
        return location == StandardLocation.CLASS_PATH
                ? packages.getOrDefault(name, List.of())
                : super.list(location, name, kinds, recurse);
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof Named named ? named.binaryName : super.inferBinaryName(location, file);
    }
}
