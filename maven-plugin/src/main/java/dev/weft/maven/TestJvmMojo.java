package dev.weft.maven;

import java.io.IOException;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;

/** Adds the option for vectors to the property {@code argLine}, which Surefire and Failsafe start the tests' JVM with. */
@Mojo(name = "test-jvm", threadSafe = true)
public final class TestJvmMojo extends WeftMojo {

    /** For Maven. */
    public TestJvmMojo() {}

    @Override
    void run() throws IOException, MojoFailureException {
        for (String option : jvm(List.of()).vectorOptions()) {
            String others = project.getProperties().getProperty("argLine", "");
            if (!others.contains(option)) {
                project.getProperties().setProperty("argLine", (others + " " + option).strip());
            }
        }
    }
}
