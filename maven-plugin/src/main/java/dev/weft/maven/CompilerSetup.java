package dev.weft.maven;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.artifact.versioning.ComparableVersion;
import org.apache.maven.model.ConfigurationContainer;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.InputLocation;
import org.apache.maven.model.Plugin;
import org.apache.maven.project.MavenProject;

/**
 * Adds Weft's processor to the compiler plugin, beside whatever processors the project has.
 *
 * @param properties the project's, overridden by the command line's
 */
record CompilerSetup(MavenProject project, Properties properties, String weftVersion, Optional<String> targets) {
    static final String PLUGIN = "org.apache.maven.plugins:maven-compiler-plugin";
    static final String PROCESSOR = "weft-processor";
    static final String KERNEL_PROCESSOR = "dev.weft.processor.KernelProcessor";

    private static final String DEFAULT_VERSION = "3.16.0";

    /** The first with both {@code release} and {@code annotationProcessorPaths}. */
    private static final String OLDEST_VERSION = "3.6.0";

    private static final List<String> PROCESSOR_CLASSES =
            List.of("dev.weft.processor.OptionsProcessor", KERNEL_PROCESSOR);

    void apply(Plugin compiler) throws MavenExecutionException {
        chooseVersion(compiler);
        // By now each execution has its own copy of the plugin's configuration.
        List<ConfigurationContainer> owners = Stream.<ConfigurationContainer>concat(
                        Stream.of(compiler), compiler.getExecutions().stream())
                .toList();
        // A module that does not use Weft may have inherited the plugin.
        if (project.getDependencies().stream().map(Dependency::getGroupId).anyMatch("dev.weft"::equals)) {
            requireProcessing(owners.stream().map(Configuration::of).toList());
        }
        for (ConfigurationContainer owner : owners) {
            Configuration configuration = Configuration.of(owner);
            if (Stream.of("release", "source")
                    .allMatch(name -> setting(configuration, name).isEmpty())) {
                configuration.set("release", String.valueOf(WeftExtension.JAVA));
            }
            if (!processesNothing(configuration)) {
                addProcessor(configuration);
            }
            configuration.storeIn(owner);
        }
    }

    private void requireProcessing(List<Configuration> configurations) throws MavenExecutionException {
        if (configurations.stream().allMatch(this::processesNothing)) {
            throw new MavenExecutionException(
                    "Weft compiles kernels in an annotation processor, but maven-compiler-plugin has <proc>none</proc>."
                            + " Remove that: javac then runs only the processors that the build names.",
                    project.getFile());
        }
        for (Configuration configuration : configurations) {
            Optional<String> hiding = RawOptions.of(configuration).hidingOfWeft();
            if (hiding.isPresent() && !processesNothing(configuration)) {
                throw new MavenExecutionException(hiding.get(), project.getFile());
            }
        }
    }

    private void chooseVersion(Plugin compiler) throws MavenExecutionException {
        InputLocation chosenAt = compiler.getLocation("version");
        if (chosenAt == null || chosenAt.getLineNumber() < 1) {
            // No pom chose it, and Maven's own choice may be too old for this Java.
            compiler.setVersion(DEFAULT_VERSION);
        } else if (new ComparableVersion(compiler.getVersion()).compareTo(new ComparableVersion(OLDEST_VERSION)) < 0) {
            throw new MavenExecutionException(
                    "Weft needs maven-compiler-plugin " + OLDEST_VERSION + " or later, but this build has "
                            + compiler.getVersion() + ". Use " + DEFAULT_VERSION + ", or leave the version out.",
                    project.getFile());
        }
    }

    private void addProcessor(Configuration configuration) {
        if (findsProcessorsOnClassPath(configuration)) {
            addToClassPath();
        } else {
            configuration.append(
                    "annotationProcessorPaths",
                    Map.of("groupId", "dev.weft", "artifactId", PROCESSOR, "version", weftVersion));
        }
        List<String> named = configuration.list("annotationProcessors");
        if (!named.isEmpty()) {
            PROCESSOR_CLASSES.stream()
                    .filter(name -> !named.contains(name))
                    .forEach(name -> configuration.append("annotationProcessors", name));
        }
        targets.ifPresent(
                list -> configuration.append("compilerArgs", "-Aweft.targets=" + list.replaceAll("\\s+", " ")));
    }

    /**
     * If javac would search the class path, a processor path would hide what it finds there. It searches only when asked,
     * and an {@code -A} option does not ask.
     */
    private boolean findsProcessorsOnClassPath(Configuration configuration) {
        return !configuration.has("annotationProcessorPaths")
                && (setting(configuration, "proc").isPresent()
                        || configuration.has("annotationProcessors")
                        || arguments(configuration).anyMatch(argument -> argument.startsWith("-proc")));
    }

    private void addToClassPath() {
        if (project.getDependencies().stream().map(Dependency::getArtifactId).noneMatch(PROCESSOR::equals)) {
            Dependency processor = new Dependency();
            processor.setGroupId("dev.weft");
            processor.setArtifactId(PROCESSOR);
            processor.setVersion(weftVersion);
            processor.setScope("provided");
            project.getModel().addDependency(processor);
        }
    }

    private boolean processesNothing(Configuration configuration) {
        return setting(configuration, "proc").equals(Optional.of("none"))
                || arguments(configuration).anyMatch("-proc:none"::equals);
    }

    private static Stream<String> arguments(Configuration configuration) {
        return RawOptions.of(configuration).words().stream();
    }

    private Optional<String> setting(Configuration configuration, String name) {
        return configuration
                .value(name)
                .or(() -> Optional.ofNullable(properties.getProperty("maven.compiler." + name)))
                .filter(value -> !value.isBlank());
    }
}
