package dev.weft.maven;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Lists this machine's devices, with those of any other back ends that the project depends on. */
@Mojo(
        name = "devices",
        aggregator = true,
        requiresProject = false,
        requiresDependencyResolution = ResolutionScope.RUNTIME,
        threadSafe = true)
@Execute(phase = LifecyclePhase.VALIDATE) // That selects the JDK.
public final class DevicesMojo extends WeftMojo {
    /** For Maven. */
    public DevicesMojo() {}

    @Override
    void run() throws IOException, MojoFailureException {
        List<String> classPath = new ArrayList<>(dependencies());
        classPath.addAll(weftJars());
        jvm(classPath).runInteractively(List.of(), List.of(COMMAND_LINE, "devices"), project.getBasedir());
    }
}
