package dev.weft.backend.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.lwjgl.system.Configuration;

class BindingsTest {
    @Test
    @Timeout(value = 60, threadMode = SEPARATE_THREAD)
    void aMissingJarIsThrownToWhoeverWaits() throws Exception {
        Class<?> type = new WithoutOpenClJar().copyOfBindings();
        Constructor<?> start = type.getDeclaredConstructor(String.class);
        Method await = type.getDeclaredMethod("await");
        start.setAccessible(true);
        await.setAccessible(true);
        Object bindings = start.newInstance(Configuration.OPENCL_LIBRARY_NAME.get());

        Throwable failure = assertThrows(InvocationTargetException.class, () -> await.invoke(bindings))
                .getCause();
        assertEquals(
                "org/lwjgl/opencl/CL10",
                assertInstanceOf(NoClassDefFoundError.class, failure).getMessage());
    }

    private static final class WithoutOpenClJar extends ClassLoader {
        WithoutOpenClJar() {
            super(Bindings.class.getClassLoader());
        }

        Class<?> copyOfBindings() throws IOException {
            try (InputStream file = Bindings.class.getResourceAsStream("Bindings.class")) {
                byte[] code = file.readAllBytes();
                return defineClass(Bindings.class.getName(), code, 0, code.length);
            }
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("org.lwjgl.opencl.")) {
                throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
        }
    }
}
