package dev.weft.processor.driver;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/** Keeps in memory what a processor writes. It hides the module's declaration, so that one class path serves any project. */
final class CapturedOutput extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private static final String MODULE_INFO = "module-info";

    private final List<Written> written = new ArrayList<>();

    /** A class's source, by its qualified name, or a resource, by its path. */
    static final class Written extends SimpleJavaFileObject {
        final Location location;
        final String name;
        final Path origin;
        final ByteArrayOutputStream content = new ByteArrayOutputStream();

        Written(int number, Location location, String name, Kind kind, FileObject origin) {
            super(URI.create("generated:/" + number + kind.extension), kind);
            this.location = location;
            this.name = name;
            this.origin = Path.of(origin.toUri());
        }

        @Override
        public OutputStream openOutputStream() {
            return content;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return content.toString(StandardCharsets.UTF_8);
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind other) {
            return other == kind && ("." + name).endsWith("." + simpleName);
        }
    }

    CapturedOutput(StandardJavaFileManager files) {
        super(files);
    }

    List<Written> written() {
        return written;
    }

    @Override
    public JavaFileObject getJavaFileForOutputForOriginatingFiles(
            Location location, String name, JavaFileObject.Kind kind, FileObject... origins) {
        written.add(new Written(written.size(), location, name, kind, origins[0]));
        return written.getLast();
    }

    @Override
    public FileObject getFileForOutputForOriginatingFiles(
            Location location, String noPackage, String path, FileObject... origins) {
        return getJavaFileForOutputForOriginatingFiles(location, path, JavaFileObject.Kind.OTHER, origins);
    }

    @Override
    public @Nullable JavaFileObject getJavaFileForInput(Location location, String name, JavaFileObject.Kind kind)
            throws IOException {
        return name.equals(MODULE_INFO) && !isTheJdks(location)
                ? null
                : super.getJavaFileForInput(location, name, kind);
    }

    private static boolean isTheJdks(Location location) {
        return !(location instanceof StandardLocation);
    }
}
