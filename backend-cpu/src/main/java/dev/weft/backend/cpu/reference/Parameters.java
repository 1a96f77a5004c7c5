package dev.weft.backend.cpu.reference;

import dev.weft.backend.Buffer;
import dev.weft.backend.Dispatch;
import dev.weft.internal.array.Window;
import java.util.Comparator;
import java.util.List;

/** The array and view parameters that lie in one buffer. */
final class Parameters implements ArrayName {
    private final List<Window> windows;

    Parameters(Dispatch dispatch, Buffer buffer) {
        windows = Window.of(dispatch).stream()
                .filter(window -> window.buffer().equals(buffer))
                .toList();
    }

    boolean anyWritten() {
        return windows.stream().anyMatch(window -> window.parameter().written());
    }

    /** Those that are just the run, then those that hold it. An empty view is nowhere, so it may be of any. */
    @Override
    public List<String> behind(long first, long span) {
        return windows.stream()
                .filter(window -> span == 0 || (first >= window.from() && first + span <= window.to()))
                .sorted(Comparator.comparing(window -> window.bytes() != span))
                .map(window -> window.parameter().name())
                .toList();
    }

    /** By every name that it has, since a race between overlapping parameters is otherwise a riddle. */
    @Override
    public String element(long offset) {
        List<String> names = windows.stream()
                .filter(window -> offset >= window.from() && offset < window.to())
                .map(window -> element(window, offset))
                .toList();
        return String.join(", which is also ", names);
    }

    private static String element(Window window, long offset) {
        String name = window.parameter().name();
        int bytes = window.shape().elementBytes();
        return window.parameter().rank() == 0
                ? name + "[" + (offset - window.from()) / bytes + "]"
                : "element " + offset / bytes + " of the array behind " + name;
    }
}
