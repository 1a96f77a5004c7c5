package dev.weft.maven;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.model.InputSource;
import org.apache.maven.model.io.xpp3.MavenXpp3ReaderEx;
import org.apache.maven.project.MavenProject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The corners of setting a build up. Whole builds are in {@code test/projects}. */
class WeftExtensionTest {
    private static final String TOOLCHAINS = "org.apache.maven.plugins:maven-toolchains-plugin";

    private final Properties commandLine = new Properties();

    private MavenProject setUp(int mavensJava, String weft, String compiler) throws Exception {
        String pom = """
                <project>
                  <dependencies><dependency><groupId>dev.weft</groupId><artifactId>weft</artifactId></dependency></dependencies>
                  <build><plugins>
                    <plugin><groupId>dev.weft</groupId><artifactId>weft-maven-plugin</artifactId><version>7</version>
                      <configuration>%s</configuration></plugin>
                    <plugin><artifactId>maven-compiler-plugin</artifactId>%s</plugin>
                  </plugins></build>
                </project>""".formatted(weft, compiler);
        MavenProject project =
                new MavenProject(new MavenXpp3ReaderEx().read(new StringReader(pom), true, new InputSource()));
        WeftExtension.setUp(project, commandLine, mavensJava);
        return project;
    }

    private Configuration compiler(String weft, String configuration) throws Exception {
        return Configuration.of(setUp(25, weft, "<configuration>" + configuration + "</configuration>")
                .getPlugin(CompilerSetup.PLUGIN));
    }

    private String refusal(String weft, String compiler) {
        return assertThrows(MavenExecutionException.class, () -> setUp(25, weft, compiler))
                .getMessage();
    }

    @Test
    void aToolchainIsSelectedOnlyWhereMavensJdkIsTooOld() throws Exception {
        assertEquals(
                "validate",
                setUp(17, "", "").getPlugin(TOOLCHAINS).getExecutions().get(0).getPhase());
        assertNull(setUp(25, "", "").getPlugin(TOOLCHAINS));
    }

    @Test
    void theUsersReleaseIsKept() throws Exception {
        assertEquals(Optional.of("25"), compiler("", "").value("release"));
        assertEquals(Optional.of("26"), compiler("", "<release>26</release>").value("release"));
        commandLine.put("maven.compiler.source", "26");
        assertEquals(Optional.empty(), compiler("", "").value("release"));
    }

    @Test
    void namedProcessorsGainWefts() throws Exception {
        assertEquals(
                List.of("a.A", "b.B", "dev.weft.processor.OptionsProcessor", "dev.weft.processor.KernelProcessor"),
                compiler("", "<annotationProcessors>a.A, b.B</annotationProcessors>")
                        .list("annotationProcessors"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<proc>full</proc>",
                "<compilerArgument>-proc:full</compilerArgument>",
                "<compilerArgs><arg>-proc:full</arg></compilerArgs>"
            })
    void processorsOnTheClassPathAreNotHidden(String configuration) throws Exception {
        MavenProject project = setUp(25, "", "<configuration>" + configuration + "</configuration>");
        assertFalse(Configuration.of(project.getPlugin(CompilerSetup.PLUGIN)).has("annotationProcessorPaths"));
        assertEquals("weft-processor", project.getDependencies().get(1).getArtifactId());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <compilerArgs><arg>-processorpath</arg><arg>a.jar</arg></compilerArgs>            | -processorpath          | annotationProcessorPaths
            <compilerArgs><arg>--processor-path=a.jar</arg></compilerArgs>                    | --processor-path        | annotationProcessorPaths
            <compilerArgs>--processor-module-path, a.jar</compilerArgs>                       | --processor-module-path | annotationProcessorPaths
            <compilerArgument>--processor-path=a.jar</compilerArgument>                       | --processor-path        | annotationProcessorPaths
            <compilerArguments><processorpath>a.jar</processorpath></compilerArguments>       | -processorpath          | annotationProcessorPaths
            <compilerArgs><arg>-processor</arg><arg>a.A</arg></compilerArgs>                  | -processor              | annotationProcessors
            """)
    void javacsOwnOptionsThatWouldHideWeftAreRefused(String configuration, String option, String instead) {
        String own = "<configuration>" + configuration + "</configuration>";
        for (String compiler : List.of(own, "<executions><execution>" + own + "</execution></executions>")) {
            String message = refusal("", compiler);
            assertTrue(message.contains("passes " + option + " to") && message.contains("<" + instead + ">"), message);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"-processorpath, a.jar:weft-processor-7.jar", "-processor, dev.weft.processor.KernelProcessor"})
    void thoseThatNameWeftAreKept(String arguments) throws Exception {
        assertEquals(
                List.of(arguments.split(", ")),
                compiler("", "<compilerArgs>" + arguments + "</compilerArgs>").list("compilerArgs"));
    }

    @Test
    void anExecutionThatRunsNoProcessorsMayHaveItsOwnPath() throws Exception {
        MavenProject project = setUp(25, "", """
                <executions><execution><id>lint</id><configuration>
                  <proc>none</proc>
                  <compilerArgs>-processorpath, lint.jar</compilerArgs>
                </configuration></execution></executions>""");
        assertTrue(Configuration.of(project.getPlugin(CompilerSetup.PLUGIN)).has("annotationProcessorPaths"));
    }

    @Test
    void aProcessorsOptionAloneDoesNotMakeJavacSearchTheClassPath() throws Exception {
        assertTrue(compiler("", "<compilerArgs><arg>-Aother=1</arg></compilerArgs>")
                .has("annotationProcessorPaths"));
    }

    @ParameterizedTest
    @ValueSource(strings = {" spir-v ,\r\n  java\r\n", "<target>spir-v</target><target>java</target>"})
    void targetsAreTextOrElements(String targets) throws Exception {
        assertEquals(
                List.of("-g", "-Aweft.targets=spir-v,java"),
                compiler("<targets>" + targets + "</targets>", "<compilerArgs><arg>-g</arg></compilerArgs>")
                        .list("compilerArgs"));
    }

    @Test
    void settingUpTwiceChangesNothing() throws Exception {
        MavenProject project = setUp(17, "", "");
        WeftExtension.setUp(project, commandLine, 17);
        assertEquals(4, project.getPlugin(WeftExtension.PLUGIN).getExecutions().size());
    }

    @Test
    void eclipseIsToldToRunProcessors() throws Exception {
        assertEquals("jdt_apt", setUp(25, "", "").getProperties().getProperty("m2e.apt.activation"));
    }

    @Test
    void thePomMayHaveTheParametersOfEveryGoal() throws Exception {
        MavenProject project = setUp(25, "<args>a</args><jvmArgs>-ea</jvmArgs><ptxas>ptxas</ptxas>", "");
        assertEquals(4, project.getPlugin(WeftExtension.PLUGIN).getExecutions().size());
    }

    @Test
    void mistakesAreNamed() {
        assertTrue(refusal("<target>java</target>", "").contains("no parameter <target>"));
        assertTrue(refusal("", "<version>3.1</version>").contains("3.6.0 or later, but this build has 3.1"));
        assertTrue(
                refusal("", "<configuration><proc>none</proc></configuration>").contains("<proc>none</proc>"));
    }
}
