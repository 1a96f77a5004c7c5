package dev.weft.processor.driver;

import dev.weft.processor.front.Wrappers;
import java.io.File;
import java.lang.reflect.Method;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/** Asks Eclipse's compiler what it is compiling. No standard interface says, so this calls its public methods by name. */
final class Ecj {
    private static final String PACKAGE = "org.eclipse.jdt.";

    private final ProcessingEnvironment own;

    /** Null in an IDE, which has a workspace instead. */
    private final @Nullable StandardJavaFileManager files;

    private Ecj(ProcessingEnvironment own, @Nullable StandardJavaFileManager files) {
        this.own = own;
        this.files = files;
    }

    /** Empty under any other compiler. */
    static Optional<Ecj> behind(ProcessingEnvironment environment) throws ReflectiveOperationException {
        Optional<ProcessingEnvironment> own =
                Wrappers.find(environment, type -> type.getName().startsWith(PACKAGE));
        if (own.isEmpty()) {
            return Optional.empty();
        }
        boolean isInIde = own.get().getClass().getSimpleName().startsWith("Ide");
        return Optional.of(
                new Ecj(own.get(), isInIde ? null : (StandardJavaFileManager) call(own.get(), "getFileManager")));
    }

    Path sourceOf(Element type) throws ReflectiveOperationException {
        if (files != null) {
            return Path.of(own.getElementUtils().getFileObjectOf(type).toUri());
        }
        Object file =
                own.getClass().getMethod("getEnclosingIFile", Element.class).invoke(own, type);
        return Path.of((URI) call(file, "getLocationURI"));
    }

    /** With the modules, and what an earlier build wrote. */
    List<File> classPath() throws ReflectiveOperationException {
        return files != null
                ? located(files, StandardLocation.CLASS_PATH, StandardLocation.MODULE_PATH)
                : ofProject("-classpath", "-d");
    }

    List<File> sourcePath() throws ReflectiveOperationException {
        return files != null ? located(files, StandardLocation.SOURCE_PATH) : ofProject("-sourcepath");
    }

    Charset encoding() throws ReflectiveOperationException {
        Object name = field(field(call(own, "getCompiler"), "options"), "defaultEncoding");
        return name == null ? Charset.defaultCharset() : Charset.forName(name.toString());
    }

    private static List<File> located(StandardJavaFileManager files, StandardLocation... locations) {
        List<File> all = new ArrayList<>();
        Stream.of(locations).map(files::getLocation).filter(Objects::nonNull).forEach(path -> path.forEach(all::add));
        return all;
    }

    /** The IDE spells out a project's paths as javac's options, but keeps those from processors. */
    private List<File> ofProject(String... options) throws ReflectiveOperationException {
        ClassLoader ide = own.getClass().getClassLoader();
        Method getter = ide.loadClass(PACKAGE + "apt.core.util.AptConfig")
                .getMethod("getProcessorOptions", ide.loadClass(PACKAGE + "core.IJavaProject"), boolean.class);
        Map<?, ?> all = (Map<?, ?>) getter.invoke(null, call(own, "getJavaProject"), call(own, "isTestCode"));
        return Stream.of(options)
                .flatMap(option ->
                        Pattern.compile(File.pathSeparator).splitAsStream(Objects.toString(all.get(option), "")))
                .filter(entry -> !entry.isEmpty())
                .map(File::new)
                .toList();
    }

    private static Object call(Object owner, String method) throws ReflectiveOperationException {
        return owner.getClass().getMethod(method).invoke(owner);
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        return owner.getClass().getField(name).get(owner);
    }
}
