package dev.weft.internal.kernel;

import dev.weft.TileRoute;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.KernelFacts;
import dev.weft.spi.KernelCode;
import dev.weft.spi.KernelDescription;
import dev.weft.spi.LaunchValues;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A kernel in a folder of classes, for tools that run at build time. Reading it runs none of the user's code.
 *
 * @param javaClass the binary name of the generated class
 * @param files by target
 * @param localLengths of {@link KernelFacts#localArrays}; meaningless for one that is sized at launch
 * @param isShortcut whether it is another kernel's faster form
 * @param route the one that it is a tile kernel's code for
 * @param hasRoutes whether it is a tile kernel, which has no code but that of its routes
 */
public record StoredKernel(
        KernelFacts facts,
        String javaClass,
        boolean hasJava,
        Map<String, CodeFile> files,
        List<Integer> localLengths,
        boolean isShortcut,
        CompilerNotes notes,
        @Nullable TileRoute route,
        boolean hasRoutes) {

    public record CodeFile(Path path, String entryPoint) {}

    /** In order of their classes' names, each twin after its kernel. */
    public static List<StoredKernel> allIn(Path classes) throws IOException {
        if (!Files.isDirectory(classes)) {
            throw new IllegalArgumentException(classes + " is not a folder of classes.");
        }
        URL[] path = {classes.toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(path, KernelCode.class.getClassLoader());
                Stream<Path> tree = Files.walk(classes, FileVisitOption.FOLLOW_LINKS)) {
            List<String> names = tree.map(file -> classes.relativize(file).toString())
                    .filter(file -> file.matches(".*_KernelCode\\$.*\\.class"))
                    .map(file -> file.replaceFirst("\\.class$", "").replace(File.separatorChar, '.'))
                    .sorted()
                    .toList();
            List<StoredKernel> kernels = new ArrayList<>();
            for (String name : names) {
                Class<?> type = loader.loadClass(name);
                if (KernelCode.class.isAssignableFrom(type)) {
                    kernels.add(read(type, classes));
                }
            }
            return kernels;
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new IllegalArgumentException(
                    "Cannot read the kernels in " + classes + ": " + Objects.requireNonNullElse(e.getCause(), e)
                            + ". It must be the root of the packages, compiled by a Weft no newer than this one.",
                    e);
        }
    }

    private static StoredKernel read(Class<?> type, Path classes) throws ReflectiveOperationException {
        Object code = opened(type.getDeclaredConstructor()).newInstance();
        FactsReader reader = new FactsReader(type.getClassLoader());
        opened(KernelCode.class.getDeclaredMethod("describe", KernelDescription.class))
                .invoke(code, reader);
        KernelFacts facts = reader.facts();

        Method length = opened(KernelCode.class.getDeclaredMethod("localLength", int.class, LaunchValues.class));
        List<Integer> lengths = new ArrayList<>();
        for (KernelFacts.LocalArray array : facts.localArrays()) {
            lengths.add(array.sizedAtLaunch() ? 0 : ((Long) length.invoke(code, lengths.size(), null)).intValue());
        }
        Map<String, CodeFile> files = new TreeMap<>();
        reader.codes()
                .forEach((target, file) -> files.put(
                        target, new CodeFile(classes.resolve(file.resource().substring(1)), file.entryPoint())));
        TileRoute route = reader.tiles.route();
        return new StoredKernel(
                facts,
                type.getName(),
                reader.targets().contains(CompiledKernel.JAVA),
                files,
                lengths,
                route == null && KernelCode.class.isAssignableFrom(type.getEnclosingClass()),
                reader.notes,
                route,
                Stream.of(type.getDeclaredMethods())
                        .anyMatch(method -> method.getName().equals("routes")));
    }

    private static <T extends AccessibleObject> T opened(T member) {
        member.setAccessible(true);
        return member;
    }

    /** What negotiation could request of a device that offers these sizes, whether or not it emulates FP64. */
    public List<OptionalInt> subGroupRequests(List<Integer> offered) {
        return Stream.of(false, true)
                .map(emulatesFp64 ->
                        Negotiation.of(facts, offered, emulatesFp64).size())
                .distinct()
                .toList();
    }
}
