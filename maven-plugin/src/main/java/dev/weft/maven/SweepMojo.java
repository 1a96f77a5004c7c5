package dev.weft.maven;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Deletes what Weft generated earlier if the sources, the targets or Weft have changed. Runs before compilation. */
@Mojo(name = "sweep", threadSafe = true)
public final class SweepMojo extends WeftMojo {
    /** What kernels are compiled to, with commas between: any of opencl-c, spir-v, ptx and java. The default is all. */
    @Parameter(property = "weft.targets")
    private String targets = "";

    /** For Maven. */
    public SweepMojo() {}

    @Override
    void run() throws IOException {
        Output output = output();
        Path record = sources().file(project, "inputs");
        String inputs = String.join("\n", version(), targets, output.fingerprintOfSources());
        if (!Files.exists(record) || !Files.readString(record).equals(inputs)) {
            output.delete();
            Files.createDirectories(record.getParent());
            Files.writeString(record, inputs);
        }
    }
}
