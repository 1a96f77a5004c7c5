package dev.weft.processor.driver;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.processor.ir.IrReader;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Printer;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Verifier;
import dev.weft.processor.pass.Pass;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs each pass alone on the cases in {@code passes/NAME.ir}. A case is a title after {@code ===}, a kernel, and after
 * {@code ---} what it becomes: its new contract and body, {@code unchanged}, or the start of a refusal.
 */
class PassesTest {
    private static final Path FOLDER = Path.of("src/test/resources/passes");

    @TestFactory
    Stream<DynamicNode> everyPassHasCasesAndGivesWhatTheyExpect() {
        return KernelCompiler.allPasses().map(Pass::name).distinct().map(name -> dynamicContainer(name, cases(name)));
    }

    private static Stream<DynamicNode> cases(String name) {
        String text = assertDoesNotThrow(() -> Files.readString(FOLDER.resolve(name + ".ir")));
        assertTrue(text.startsWith("=== "), name);
        return Stream.of(text.substring(4).split("\n=== ")).map(example -> {
            String[] parts = example.split("\n---\n", -1);
            int titleEnd = parts[0].indexOf('\n');
            return dynamicTest(
                    parts[0].substring(0, titleEnd),
                    () -> assertEquals(parts[1].strip(), outcome(name, parts[0].substring(titleEnd))));
        });
    }

    static String outcome(String name, String source) {
        Pass pass = KernelCompiler.allPasses()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
        KernelIr before = IrReader.read(source);
        try {
            String after = text(Verifier.verified(pass.transform().apply(before)));
            return after.equals(text(before)) ? "unchanged" : after;
        } catch (Refusal refusal) {
            return "refused: " + refusal.getMessage().split(";", -1)[0];
        }
    }

    private static String text(KernelIr kernel) {
        return Printer.print(kernel).strip();
    }
}
