package dev.weft.projects;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.GsonBuilder;
import com.google.gson.Strictness;
import dev.weft.Device;
import dev.weft.test.DeviceTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report and the timeline of the README's kernel. */
class SeeingWhyTest {
    private static final String WEFT = Project.installed("weft", "-all");
    private static final String SOURCE = "src/main/java/Blas.java";

    @TempDir
    Path folder;

    record Event(String ph, String name, int pid, int tid, double ts, double dur, Map<String, String> args) {}

    record Timeline(List<Event> traceEvents) {
        String nameOf(int pid, int tid) {
            return traceEvents.stream()
                    .filter(event -> event.ph.equals("M") && event.pid == pid && event.tid == tid)
                    .findFirst()
                    .orElseThrow()
                    .args
                    .get("name");
        }
    }

    private Project readme() throws IOException {
        return new Project(folder)
                .write("pom.xml", Project.blocks("README.md", "xml").getFirst())
                .write(SOURCE, Project.blocks("README.md", "java").getFirst());
    }

    @Test
    void theReportHasChecksOptimisationsAndRegisters() throws Exception {
        String ptxas = System.getProperty("weft.cuda.ptxas", "");
        assumeTrue(!ptxas.isEmpty() || Project.requires("ptxas"), "weft.cuda.ptxas names no assembler");
        Project project = readme();
        project.maven("process-classes", "-Dweft.ptxas='" + ptxas + "' -arch=sm_90")
                .succeeded();
        assertLinesMatch(
                List.of(
                        ">> needs >>",
                        "  -- as written",
                        "  Check +the index into x at Blas.java:8: a twin drops it.*",
                        ">> its other check, and its files >>",
                        "  -- tuned twin",
                        "  Check +none",
                        "  Optimised +jam-items.* vectorize-accesses \\(.*ptx.*",
                        ">> its files >>",
                        "  Registers +\\d+, with 0 bytes spilled and a stack of 0 bytes",
                        ">> the rest >>"),
                Files.readAllLines(project.file("target/weft/kernels.txt")));
        Project.assertContains(
                project.jdk("java", "-jar", WEFT, "report", "target/classes", "--", ptxas, "-arch=sm_1")
                        .failed(),
                "failed:",
                "'sm_1'");
    }

    @DeviceTest
    void theTimelineHasEachStepInItsOrderAndOnItsTrack(Device device) throws Exception {
        String id = device.info().id();
        Project project = readme().with("WEFT_DEVICE", id).with("WEFT_PROFILE", "Run.json");
        Project.assertContains(
                project.jdk("java", "-jar", WEFT, "run", SOURCE).succeeded(), "Weft's timeline is in Run.json");

        Timeline timeline = new GsonBuilder()
                .setStrictness(Strictness.STRICT)
                .create()
                .fromJson(Files.readString(project.file("Run.json")), Timeline.class);
        List<Event> spans = timeline.traceEvents.stream()
                .filter(event -> event.ph.equals("X") && !event.name.equals("fill"))
                .sorted(Comparator.comparingDouble(Event::ts))
                .toList();
        assertLinesMatch(
                List.of(
                        "host main: copy to the device",
                        "host main: build Blas.saxpy.*",
                        id + " queue 1: Blas.saxpy.*",
                        "host main: copy to the host"),
                spans.stream()
                        .map(span -> timeline.nameOf(span.pid, 0) + " " + timeline.nameOf(span.pid, span.tid) + ": "
                                + span.name)
                        .toList());
        assertEquals("3", spans.get(2).args.get("items"));
        assertTrue(spans.get(1).dur > 0 && spans.get(1).ts + spans.get(1).dur <= spans.get(2).ts, spans::toString);
    }
}
