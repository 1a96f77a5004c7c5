package dev.weft.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OptionsTest {
    @Test
    void argumentsComeInAnyOrderAndNamesInAnyCase() {
        var dump = new Dump(Path.of("ptx"), Path.of("cache"));
        assertEquals(
                new Options(Set.of(Benchmark.N_BODY), true, false, true, 5, Optional.of(dump), Optional.of("opencl:0")),
                Options.parse(
                        List.of(
                                "--dump",
                                "ptx",
                                "N-Body",
                                "--small",
                                "--cuda",
                                "--rounds",
                                "5",
                                "--against",
                                "opencl:0"),
                        Map.of("WEFT_CACHE", "cache")));
    }

    @Test
    void badArgumentsAreNamed() {
        assertEquals("Unknown argument: summ", refusal("summ"));
        assertEquals("--rounds needs a number from 1 to 9999", refusal("--rounds", "0"));
    }

    private static String refusal(String... arguments) {
        return assertThrows(IllegalArgumentException.class, () -> Options.parse(List.of(arguments), Map.of()))
                .getMessage();
    }
}
