package dev.weft.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;

/** What the goals need from Maven. */
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
abstract class WeftMojo extends AbstractMojo {
    static final String COMMAND_LINE = "dev.weft.cli.Main";

    @Parameter(defaultValue = "${project}", readonly = true)
    MavenProject project;

    @Parameter(defaultValue = "${session}", readonly = true)
    MavenSession session;

    @Parameter(defaultValue = "${mojoExecution}", readonly = true)
    private MojoExecution execution;

    @Inject
    private ToolchainManager toolchains;

    @Inject
    private RepositorySystem repositories;

    abstract void run() throws IOException, MojoFailureException;

    @Override
    public final void execute() throws MojoExecutionException, MojoFailureException {
        try {
            run();
        } catch (IOException e) {
            throw new MojoExecutionException(e.toString(), e);
        }
    }

    String version() {
        return execution.getVersion();
    }

    SourceSet sources() {
        return SourceSet.of(execution);
    }

    Output output() {
        return new Output(
                sources().roots(project),
                sources().generated(project),
                sources().classes(project));
    }

    Jvm jvm(List<String> classPath) throws MojoFailureException {
        Toolchain jdk = toolchains.getToolchainFromBuildContext("jdk", session);
        if (jdk == null && Runtime.version().feature() < WeftExtension.JAVA) {
            throw new MojoFailureException("Weft needs JDK " + WeftExtension.JAVA + " or later, and Maven runs on "
                    + Runtime.version().feature() + ". Point JAVA_HOME at one, or use a project that has this plugin"
                    + " with <extensions>true</extensions>, which finds one that is installed.");
        }
        Path own = Path.of(System.getProperty("java.home"), "bin", "java");
        return new Jvm(jdk == null ? own.toString() : jdk.findTool("java"), classPath);
    }

    /** The project's, as far as the goal asked Maven to resolve them. */
    List<String> dependencies() {
        return project.getArtifacts().stream()
                .filter(artifact -> artifact.getArtifactHandler().isAddedToClasspath())
                .map(artifact -> artifact.getFile().getPath())
                .toList();
    }

    /** The jars of the Weft that was released with this plugin. */
    List<String> weftJars() throws MojoFailureException {
        CollectRequest weft = new CollectRequest(
                List.of(new Dependency(new DefaultArtifact("dev.weft:weft:" + version()), "runtime")),
                List.of(),
                project.getRemoteProjectRepositories());
        try {
            return repositories
                    .resolveDependencies(session.getRepositorySession(), new DependencyRequest(weft, null))
                    .getArtifactResults()
                    .stream()
                    .map(result -> result.getArtifact().getFile())
                    .map(File::getPath)
                    .toList();
        } catch (DependencyResolutionException e) {
            throw new MojoFailureException(e.getMessage(), e);
        }
    }
}
