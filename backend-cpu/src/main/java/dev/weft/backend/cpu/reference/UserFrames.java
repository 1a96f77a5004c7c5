package dev.weft.backend.cpu.reference;

import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.SourceLine;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the user's code on a stack. */
final class UserFrames {
    /** The classes of the JDK, and of Weft's API, library and back ends. */
    private static final Pattern NOT_THE_USERS =
            Pattern.compile("(java|jdk|sun|dev\\.weft\\.(internal|backend))\\..*|dev\\.weft\\.[^.]*");

    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private UserFrames() {}

    /** The place in the byte code of each call, from the one into {@link Item} back to the kernel's launcher. */
    static List<Integer> callPath() {
        return WALKER.walk(frames -> frames.dropWhile(frame -> frame.getDeclaringClass() != Item.class)
                .dropWhile(frame -> frame.getDeclaringClass() == Item.class)
                .takeWhile(frame -> frame.getDeclaringClass() != Item.class)
                .map(StackWalker.StackFrame::getByteCodeIndex)
                .toList());
    }

    /** The kernel's first line stands in where the JVM kept no trace, or the class has no line numbers. */
    static SourceLine lineOf(Throwable thrown, KernelFacts kernel) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (!NOT_THE_USERS.matcher(frame.getClassName()).matches()) {
                String file = frame.getFileName();
                return file == null || frame.getLineNumber() < 0
                        ? kernel.declaredAt()
                        : new SourceLine(file, frame.getLineNumber());
            }
        }
        return kernel.declaredAt();
    }
}
