package dev.weft.backend.common.system;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class PreloaderTest {
    private static final String PREFIX = PreloaderTest.class.getName() + "$";

    private final Set<String> loaded = new TreeSet<>();

    /** Defines this test's nested classes afresh, but for one. */
    private final ClassLoader loader = new ClassLoader(getClass().getClassLoader()) {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith(PREFIX)) {
                return super.loadClass(name, resolve);
            } else if (name.endsWith("Absent")) {
                throw new ClassNotFoundException(name);
            }
            loaded.add(name.substring(PREFIX.length()));
            try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] bytes = file.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    };

    interface Root {
        Broken first(Tripwire parameter);
    }

    interface Broken {
        Absent missing();
    }

    interface Absent {}

    static final class Tripwire {
        static final int NEVER = Integer.parseInt("not to be initialised");
        Leaf field;
    }

    interface Leaf {
        Root cycle();
    }

    @Test
    void loadsWhatIsMentionedWithoutRunningItAndPassesOverWhatIsAbsent() throws Exception {
        Preloader.loadRunTimeAnd(loader.loadClass(PREFIX + "Root"));
        assertEquals(Set.of("Root", "Broken", "Tripwire", "Leaf"), loaded);
    }
}
