package dev.weft.processor.launcher;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.processor.driver.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ExplanationTest {
    @Test
    void eachOptimisationThatIsReportedIsAPassThatTheManualExplains() throws IOException {
        String manual = Files.readString(Path.of("../docs/profiling.md"));
        for (String pass : Explanation.NOTABLE) {
            assertTrue(Options.optionalPasses().contains(pass), pass);
            assertTrue(manual.contains("`" + pass + "`"), pass);
        }
    }
}
