package dev.weft.maven;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;

/** Compiles the project and runs a main class, on the JDK that compiled it and with native access and vectors. */
@Mojo(name = "run", requiresDependencyResolution = ResolutionScope.RUNTIME, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_CLASSES)
public final class RunMojo extends WeftMojo {
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");
    private static final Pattern WORD = Pattern.compile("(?:" + QUOTED + "|[^\\s\"']++)++");

    /** The class to run. */
    @Parameter(property = "weft.mainClass", required = true)
    private String mainClass = "";

    /** Its arguments, with spaces between. Quotes of either kind keep a space in one. */
    @Parameter(property = "weft.args")
    private String args = "";

    /** Options for its JVM, likewise. */
    @Parameter(property = "weft.jvmArgs")
    private String jvmArgs = "";

    /** For Maven. */
    public RunMojo() {}

    @Override
    void run() throws IOException, MojoFailureException {
        if (!isChosen()) {
            return;
        }
        List<String> classPath = new ArrayList<>(List.of(project.getBuild().getOutputDirectory()));
        classPath.addAll(dependencies());
        List<String> command = new ArrayList<>(List.of(mainClass.strip()));
        command.addAll(words(args));
        Jvm jvm = jvm(classPath);
        List<String> options = new ArrayList<>(jvm.vectorOptions());
        options.addAll(words(jvmArgs));
        jvm.runInteractively(options, command, project.getBasedir());
    }

    /** The module that has the class. If none has, the last one runs it from its dependencies, or says that it cannot. */
    private boolean isChosen() {
        List<MavenProject> modules = session.getProjects();
        return hasMainClass(project)
                || (project.equals(modules.get(modules.size() - 1))
                        && modules.stream().noneMatch(this::hasMainClass));
    }

    private boolean hasMainClass(MavenProject module) {
        return new File(
                        module.getBuild().getOutputDirectory(),
                        mainClass.strip().replace('.', '/') + ".class")
                .exists();
    }

    /** A backslash is no escape, since Windows' paths have them. */
    static List<String> words(String line) throws MojoFailureException {
        if (QUOTED.matcher(line).replaceAll("").matches("(?s).*[\"'].*")) {
            throw new MojoFailureException("A quote is not closed in: " + line);
        }
        return WORD.matcher(line)
                .results()
                .map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2"))
                .toList();
    }
}
