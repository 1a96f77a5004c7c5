package dev.weft.maven;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Lists each kernel's needs and generated code in target/weft/kernels.txt. Runs after compilation. */
@Mojo(name = "report", threadSafe = true)
public final class ReportMojo extends WeftMojo {
    /** NVIDIA's assembler and its options, such as "ptxas -arch=sm_90". With it, the report has registers and spills. */
    @Parameter(property = "weft.ptxas")
    private String ptxas = "";

    /** For Maven. */
    public ReportMojo() {}

    @Override
    void run() throws IOException, MojoFailureException {
        Output output = output();
        Path report = sources().file(project, "kernels.txt");
        if (!output.hasKernels()) {
            Files.deleteIfExists(report);
            return;
        }
        List<String> command = new ArrayList<>(
                List.of(COMMAND_LINE, "report", relative(output.classes()), relative(output.generated())));
        if (!ptxas.isBlank()) {
            command.add("--");
            command.addAll(RunMojo.words(ptxas));
        }
        jvm(weftJars()).runInto(report, command, project.getBasedir());
        getLog().info("Kernels and their needs are listed in " + relative(report));
    }

    private String relative(Path path) {
        Path base = project.getBasedir().toPath();
        return (path.startsWith(base) ? base.relativize(path) : path).toString();
    }
}
