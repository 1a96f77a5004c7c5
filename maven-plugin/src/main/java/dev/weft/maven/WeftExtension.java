package dev.weft.maven;

import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;

/** Completes the build of each project that names the plugin, before anything runs. */
public final class WeftExtension extends AbstractMavenLifecycleParticipant {
    static final String PLUGIN = "dev.weft:weft-maven-plugin";
    static final int JAVA = 25;

    private static final String TOOLCHAINS = "maven-toolchains-plugin";
    private static final List<String> PARAMETERS =
            List.of("targets", "aheadOfTime", "oclocPath", "ptxas", "mainClass", "args", "jvmArgs");

    /** For Maven. */
    public WeftExtension() {}

    @Override
    public void afterProjectsRead(MavenSession session) throws MavenExecutionException {
        for (MavenProject project : session.getProjects()) {
            setUp(project, session.getUserProperties(), Runtime.version().feature());
        }
    }

    static void setUp(MavenProject project, Properties commandLine, int mavensJava) throws MavenExecutionException {
        Plugin weft = project.getPlugin(PLUGIN);
        // Modules with different sets of extensions each bring a copy of this one.
        if (weft == null || project.getContextValue(PLUGIN) != null) {
            return;
        }
        project.setContextValue(PLUGIN, true);
        Properties properties = new Properties();
        properties.putAll(project.getProperties());
        properties.putAll(commandLine);

        Configuration configuration = Configuration.of(weft);
        for (String name : configuration.names()) {
            if (!PARAMETERS.contains(name)) {
                throw new MavenExecutionException(
                        "weft-maven-plugin has no parameter <" + name + ">. It has " + PARAMETERS + ".",
                        project.getFile());
            }
        }
        if (mavensJava < JAVA && project.getPlugin("org.apache.maven.plugins:" + TOOLCHAINS) == null) {
            selectJdk(project);
        }
        Plugin compiler = project.getPlugin(CompilerSetup.PLUGIN);
        if (compiler != null) {
            // Without this, Eclipse runs no processor unless the workspace says so.
            project.getProperties().putIfAbsent("m2e.apt.activation", "jdt_apt");
            Optional<String> targets = configuration.has("targets")
                    ? Optional.of(String.join(",", configuration.list("targets")))
                    : Optional.ofNullable(properties.getProperty("weft.targets"));
            new CompilerSetup(project, properties, weft.getVersion(), targets).apply(compiler);
            for (SourceSet sources : SourceSet.values()) {
                bindGoals(weft, sources, targets);
            }
        }
    }

    private static void selectJdk(MavenProject project) {
        Plugin toolchains = new Plugin();
        toolchains.setArtifactId(TOOLCHAINS);
        toolchains.setVersion("3.3.0");
        // Maven's message names the execution if there is no such JDK.
        toolchains.addExecution(execution(
                "Weft-needs-JDK-" + JAVA + "-or-later-installed",
                "validate",
                Configuration.empty().set("version", "[" + JAVA + ",)"),
                "select-jdk-toolchain"));
        project.getBuild().getPlugins().add(0, toolchains);
        project.getBuild().flushPluginMap();
    }

    private static void bindGoals(Plugin weft, SourceSet sources, Optional<String> targets) {
        Configuration sweep = Configuration.empty().set("targets", targets.orElse(""));
        String[] goals = sources == SourceSet.TEST ? new String[] {"sweep", "test-jvm"} : new String[] {"sweep"};
        weft.addExecution(execution("weft-" + sources.before, sources.before, sweep, goals));
        weft.addExecution(execution("weft-" + sources.after, sources.after, Configuration.of(weft), "aot", "report"));
    }

    private static PluginExecution execution(String id, String phase, Configuration configuration, String... goals) {
        PluginExecution execution = new PluginExecution();
        execution.setId(id);
        execution.setPhase(phase);
        execution.setGoals(List.of(goals));
        configuration.storeIn(execution);
        return execution;
    }
}
