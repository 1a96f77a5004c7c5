package dev.weft.internal.stale;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.constant.ClassDesc;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a kernel's class loader has. Class files are read as they are stored, whatever an agent makes of them. */
record ClassPath(ClassLoader loader) {
    Optional<byte[]> read(String resource) {
        try (InputStream stream = loader.getResourceAsStream(resource)) {
            return stream == null ? Optional.empty() : Optional.of(stream.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + resource, e);
        }
    }

    Optional<byte[]> classFile(String className) {
        return read(className.replace('.', '/') + ".class");
    }

    Optional<ClassModel> parse(String className) {
        return classFile(className).map(ClassFile.of()::parse);
    }

    /** Does not initialise it. */
    Optional<Class<?>> load(String className) {
        try {
            return Optional.of(Class.forName(className, false, loader));
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }

    /** With its last dot. */
    static String packageOf(String className) {
        return className.substring(0, className.lastIndexOf('.') + 1);
    }

    static String simpleName(String className) {
        return className.substring(className.lastIndexOf('.') + 1);
    }

    /** Whether a key such as {@code dot(a.Vector,int)} names the method. Packages do not count, as shading moves them. */
    static boolean names(String key, MethodModel method) {
        String parameters = method.methodTypeSymbol().parameterList().stream()
                .map(ClassDesc::displayName)
                .collect(Collectors.joining(",", "(", ")"));
        return key.replaceAll("[^(,]*\\.", "").equals(method.methodName().stringValue() + parameters);
    }
}
