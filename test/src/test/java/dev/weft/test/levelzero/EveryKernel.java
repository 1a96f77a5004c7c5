package dev.weft.test.levelzero;

import dev.weft.Device;
import dev.weft.UnsupportedKernelException;
import dev.weft.test.conformance.GuardedProducts;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds and submits each kernel of the conformance suite, or one of so many parts of them, and prints a line for each. */
public final class EveryKernel {
    /** Such as {@code 0/4}. */
    static final String PART = "WEFT_TEST_PART";

    private EveryKernel() {}

    public static void main(String[] args) throws Exception {
        String[] part = System.getenv(PART).split("/", 2);
        try (Device device = Device.open()) {
            for (Method launcher : launchers(Integer.parseInt(part[0]), Integer.parseInt(part[1]))) {
                try {
                    launcher.invoke(null, new AnyArgument(device).forParametersOf(launcher));
                    device.synchronize();
                    System.out.println("Submitted " + launcher.getName());
                } catch (InvocationTargetException e) {
                    if (!(e.getCause() instanceof UnsupportedKernelException refusal)) {
                        throw e;
                    }
                    System.out.println(refusal.getMessage());
                }
            }
        }
    }

    /** Builds a launcher's kernel without running it. */
    public static void plan(Method launcher, Device device) throws ReflectiveOperationException {
        Method plan = Stream.of(launcher.getDeclaringClass().getDeclaredMethods())
                .filter(method -> method.getName().equals(launcher.getName() + "Plan"))
                .min(Comparator.comparingInt(Method::getParameterCount))
                .orElseThrow();
        plan.invoke(null, new AnyArgument(device).forParametersOf(plan));
    }

    public static List<Method> launchers(int part, int parts)
            throws IOException, URISyntaxException, ClassNotFoundException {
        Class<?> member = GuardedProducts.class;
        Path folder = Path.of(
                        member.getResource(member.getSimpleName() + ".class").toURI())
                .getParent();
        List<Method> launchers = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*Kernels.class")) {
            for (Path file : files) {
                String name = member.getPackageName() + "."
                        + file.getFileName().toString().replace(".class", "");
                Stream.of(Class.forName(name).getDeclaredMethods())
                        .filter(method -> method.getReturnType() == void.class && !method.isSynthetic())
                        .filter(method -> method.getParameterTypes()[0] == Device.class)
                        .forEach(launchers::add);
            }
        }
        launchers.sort(Comparator.comparing(Method::toString));
        return IntStream.range(0, launchers.size())
                .filter(index -> index % parts == part)
                .mapToObj(launchers::get)
                .toList();
    }
}
