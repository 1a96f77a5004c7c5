package dev.weft.internal.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Fp64;
import dev.weft.UnsupportedKernelException;
import dev.weft.internal.device.FakeDriver;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.spi.KernelDescription.Feature;
import java.util.OptionalInt;
import java.util.Scanner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NegotiationTest {
    private static Stream<String> words(String text) {
        return new Scanner(text == null ? "" : text).tokens();
    }

    private static Negotiation negotiate(int annotation, String features, Fp64 fp64, String offered) {
        return Negotiation.of(kernel(annotation, features).facts(), device(fp64, offered));
    }

    private static FactsReader kernel(int annotation, String features) {
        FactsReader kernel = new FactsReader(NegotiationTest.class.getClassLoader());
        kernel.declaredAs("Foo.bar", "Foo.java", 10);
        kernel.subGroupSize(annotation);
        words(features).forEach(feature -> kernel.uses(Feature.valueOf(feature), "Foo.java", 11));
        return kernel;
    }

    private static DeviceFacts device(Fp64 fp64, String offered) {
        return FakeDriver.facts(
                "fake:0",
                DeviceFacts.Kind.DISCRETE_GPU,
                fp64,
                words(offered).map(Integer::valueOf).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # annotation | uses            | FP64     | offered      | requested | warns
              16         |                 | NATIVE   | 8 16 32      | 16        | false
              32         | FP64            | EMULATED | 8 16 32      | 32        | true
              32         | FP64            | NATIVE   | 8 16 32      | 32        | false
              32         | SUB_GROUPS      | EMULATED | 8 16 32      | 32        | false
              16         | FP64            | EMULATED | 8 16 32      | 16        | false
              -1         | FP64 SUB_GROUPS | EMULATED | 8 16 32      |           | false
              0          | FP64            | EMULATED | 8 16 32      | 16        | false
              0          | FP64 SUB_GROUPS | EMULATED | 32 8         | 8         | false
              0          | FP64 SUB_GROUPS | EMULATED | 32 64        | 32        | false
              0          | FP64 SUB_GROUPS | NATIVE   | 16 32        | 32        | false
              0          | SUB_GROUPS      | EMULATED | 4 8 16 32 64 | 32        | false
              0          | SUB_GROUPS      | NONE     | 8 16 64      | 16        | false
              0          | SUB_GROUPS      | NONE     | 64 128       | 64        | false
              0          | SUB_GROUPS      | NONE     | 1            | 1         | false
              0          | SUB_GROUPS      | NONE     |              |           | false
              0          | FP64            | NATIVE   | 8 16 32      |           | false
              0          | COOPERATION     | EMULATED | 8 16 32      |           | false
            """)
    void theFirstRuleThatFitsWins(
            int annotation, String features, Fp64 fp64, String offered, Integer requested, boolean warns) {
        Negotiation outcome = negotiate(annotation, features, fp64, offered);
        assertEquals(requested == null ? OptionalInt.empty() : OptionalInt.of(requested), outcome.size());
        assertEquals(warns, outcome.risky());
    }

    /** Without a choice of size, the driver gives {@code actual}. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # least | most | FP64     | offered  | items | actual | refusal
              32    | 32   | NATIVE   | 8 16 32  | 256   | 32     |
              16    | 16   | NATIVE   | 8 16 32  | 256   | 16     |
              2     | 999  | NATIVE   | 8 16 32  | 256   | 32     |
              64    | 64   | NATIVE   | 16 32 64 | 256   | 64     |
              16    | 999  | EMULATED | 8 16 32  | 256   | 16     |
              32    | 32   | EMULATED | 8 16 32  | 256   | 16     | gives it 16, because the kernel uses double
              16    | 16   | NATIVE   | 32       | 256   | 32     | gives it 32, and offers only [32]
              16    | 16   | NATIVE   | 32       | 16    | 32     |
              32    | 999  | NATIVE   | 1        | 32    | 1      | gives it 1, and offers only [1]
              32    | 999  | NATIVE   |          | 256   | 64     |
              32    | 32   | NATIVE   |          | 256   | 64     | gives it 64, and offers no choice
              32    | 32   | NATIVE   |          | 32    | 64     |
              32    | 32   | NATIVE   |          | 8     | 8      |
            """)
    void anAssumedWidthIsGivenOrRefused(
            int least, int most, Fp64 fp64, String offered, int items, int actual, String refusal) {
        FactsReader reader = kernel(0, "FP64 SUB_GROUPS");
        reader.assumesSubGroupSize(least, most, "Foo.java", 12);
        DeviceFacts device = device(fp64, offered);
        Negotiation outcome = Negotiation.of(reader.facts(), device);
        assertEquals(offered == null ? OptionalInt.empty() : OptionalInt.of(actual), outcome.size());

        Runnable launch = () -> outcome.requireAssumedWidth(reader.facts(), device, actual, items);
        if (refusal == null) {
            launch.run();
        } else {
            String message =
                    assertThrows(UnsupportedKernelException.class, launch::run).getMessage();
            assertTrue(message.contains("lanes at Foo.java:12, but fake:0 (Fake) " + refusal), message);
        }
    }

    @Test
    void aDemandThatCannotBeMetListsTheSizesOnOffer() {
        assertEquals(
                "Foo.bar (Foo.java:10) demands sub-groups of 8, but fake:0 (Fake) offers only [16, 32].",
                assertThrows(UnsupportedKernelException.class, () -> negotiate(8, "", Fp64.NATIVE, "16 32"))
                        .getMessage());
    }
}
