package dev.weft.benchmarks.wide;

import dev.weft.benchmarks.Resources;
import dev.weft.benchmarks.ScratchFolder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/** The suite's kernels with one option of {@code @Kernel} changed, by compiling their sources again in another package. */
final class Variant implements AutoCloseable {
    private static final String HOME = Variant.class.getPackageName();
    private static final String AWAY = HOME + ".variant";

    private final ScratchFolder folder;
    private final URLClassLoader loader;

    /** Takes an option such as {@code fastMath = true}. */
    Variant(String option, List<Member> members) {
        try {
            folder = new ScratchFolder();
            Path classes = Files.createDirectory(folder.resolve("classes"));
            List<String> arguments = new ArrayList<>(
                    List.of("-proc:full", "-cp", System.getProperty("java.class.path"), "-d", classes.toString()));
            for (String file : members.stream()
                    .map(member -> member.owner.getSimpleName() + ".java")
                    .distinct()
                    .toList()) {
                String source = rewrite(Resources.text("wide/sources/" + file), option);
                arguments.add(Files.writeString(folder.resolve(file), source).toString());
            }
            var log = new ByteArrayOutputStream();
            if (ToolProvider.getSystemJavaCompiler().run(null, log, log, arguments.toArray(String[]::new)) != 0) {
                folder.close();
                throw new IllegalStateException(
                        "javac refused " + option + ":\n" + log.toString(StandardCharsets.UTF_8));
            }
            loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, Variant.class.getClassLoader());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String rewrite(String source, String option) {
        return source.replace("package " + HOME + ";", "package " + AWAY + "; import " + HOME + ".*;")
                .replace("@Kernel(", "@Kernel(" + option + ", ")
                .replaceAll("@Kernel(?!\\()", "@Kernel(" + option + ")");
    }

    Class<?> launchers(Member member) {
        return member.launchers(AWAY, loader);
    }

    @Override
    public void close() {
        try (folder) {
            loader.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
