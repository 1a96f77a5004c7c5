package dev.weft.backend.cpu.reference;

import dev.weft.backend.Dispatch;
import dev.weft.backend.KernelFacts.ArrayParameter;
import dev.weft.backend.KernelFacts.Parameter;
import dev.weft.backend.cpu.host.HeapBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The array and view parameters that lie in one buffer. */
final class Parameters implements ArrayName {
    /** A parameter, and the elements of its buffer that it spans. */
    record Window(ArrayParameter parameter, HeapBuffer buffer, long first, long length) {
        String element(long index) {
            return parameter.rank() == 0
                    ? parameter.name() + "[" + (index - first) + "]"
                    : "element " + index + " of the array behind " + parameter.name();
        }
    }

    private final List<Window> windows;

    Parameters(Dispatch dispatch, HeapBuffer buffer) {
        windows = windows(dispatch).stream()
                .filter(window -> window.buffer() == buffer)
                .toList();
    }

    static List<Window> windows(Dispatch dispatch) {
        List<Window> windows = new ArrayList<>();
        int word = 0;
        for (Parameter parameter : dispatch.kernel().facts().parameters()) {
            if (parameter instanceof ArrayParameter array) {
                HeapBuffer buffer = (HeapBuffer) dispatch.buffer(windows.size());
                // The offset counts carriers, of which a record has several.
                int carriers =
                        buffer.shape().elementBytes() / buffer.shape().carrier().bytes();
                windows.add(new Window(array, buffer, dispatch.word(word) / carriers, dispatch.word(word + 1)));
            }
            word += parameter.words();
        }
        return windows;
    }

    boolean anyWritten() {
        return windows.stream().anyMatch(window -> window.parameter().written());
    }

    /** Those that are just the run, then those that hold it. An empty view is nowhere, so it may be of any. */
    @Override
    public List<String> behind(long first, long span) {
        return windows.stream()
                .filter(window ->
                        span == 0 || (first >= window.first() && first + span <= window.first() + window.length()))
                .sorted(Comparator.comparing(window -> window.length() != span))
                .map(window -> window.parameter().name())
                .toList();
    }

    /** By every name that it has, since a race between overlapping parameters is otherwise a riddle. */
    @Override
    public String element(long index) {
        List<String> names = windows.stream()
                .filter(window -> index >= window.first() && index < window.first() + window.length())
                .map(window -> window.element(index))
                .toList();
        return String.join(", which is also ", names);
    }
}
