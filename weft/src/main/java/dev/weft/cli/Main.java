package dev.weft.cli;

import dev.weft.DeviceOptions;
import dev.weft.backend.levelzero.aot.AheadOfTime;
import dev.weft.script.Script;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** The command line. */
public final class Main {
    private static final String USAGE = """
            Usage: java -jar weft-<version>-all.jar <command>

              devices                                        list the devices; the default command
              run <file>.java [<argument>...]                compile a program of one file, and run it
              report <classes> [<generated sources>]         list each kernel's needs, checks and code
                     [-- <ptxas> <argument>...]              and its registers and spills
              aot <classes> [-- <ocloc> <argument>...]...    build binaries for Intel GPUs; with none, delete them""";

    private Main() {}

    public static void main(String[] args) throws Throwable {
        try {
            run(List.of(args)).forEach(System.out::println);
        } catch (InvocationTargetException e) {
            throw Objects.requireNonNull(e.getCause());
        } catch (IllegalArgumentException | UnsupportedOperationException | IOException e) {
            System.err.println(e instanceof IOException ? e : e.getMessage());
            System.exit(2);
        }
    }

    private static List<String> run(List<String> words) throws IOException, InvocationTargetException {
        String command = words.isEmpty() ? "devices" : words.getFirst().strip().toLowerCase(Locale.ROOT);
        int count = words.size();
        if (command.equals("devices") && count <= 1) {
            return DevicesReport.lines(DeviceOptions.fromEnvironment());
        }
        if (command.equals("run") && count >= 2) {
            Script.compile(Path.of(words.get(1))).main(words.subList(2, count));
            return List.of();
        }
        int paths = (words.contains("--") ? words.indexOf("--") : count) - 1;
        if (command.equals("report") && (paths == 1 || paths == 2) && count != paths + 2) {
            Ptxas ptxas = count > paths + 2 ? new Ptxas(words.subList(paths + 2, count)) : null;
            return KernelsReport.lines(Path.of(words.get(1)), Path.of(words.get(paths)), ptxas);
        }
        if (command.equals("aot") && count >= 2) {
            return List.of(AheadOfTime.run(Path.of(words.get(1)), words.subList(2, count)));
        }
        if (List.of("help", "--help", "-h").contains(command)) {
            return List.of(USAGE);
        }
        throw new IllegalArgumentException(USAGE);
    }
}
