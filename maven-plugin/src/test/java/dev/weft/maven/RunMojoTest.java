package dev.weft.maven;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.junit.jupiter.api.Test;

class RunMojoTest {
    @Test
    void quotesKeepSpacesAndNothingElseIsSpecial() throws MojoFailureException {
        assertEquals(
                List.of("C:\\new", "-Dname=a b", "it's $1;*", ""),
                RunMojo.words("  C:\\new\t-Dname='a b' \"it's $1;*\" '' "));
        assertEquals(List.of(), RunMojo.words(" "));
        assertThrows(MojoFailureException.class, () -> RunMojo.words("it's"));
    }
}
