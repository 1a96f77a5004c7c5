package dev.weft.internal.array;

import dev.weft.backend.Buffer;
import dev.weft.backend.BufferShape;
import dev.weft.backend.Dispatch;
import dev.weft.backend.KernelFacts.ArrayParameter;
import dev.weft.backend.KernelFacts.Parameter;
import dev.weft.internal.fault.Spoilage.Reach;
import dev.weft.internal.queue.BoundLaunch;
import dev.weft.internal.queue.Command;
import java.util.ArrayList;
import java.util.List;

/**
 * An array or view among the arguments of a launch, and the bytes of its buffer that it spans.
 *
 * @param word the number of the launch's word that holds its offset
 * @param shape the buffer as this argument sees it, which may not be as it was allocated
 */
public record Window(ArrayParameter parameter, int word, Buffer buffer, BufferShape shape, long from, long to) {
    public static List<Window> of(Dispatch dispatch) {
        BoundLaunch launch = ((Command) dispatch).launch();
        List<Window> windows = new ArrayList<>();
        int word = 0;
        for (Parameter parameter : dispatch.kernel().facts().parameters()) {
            if (parameter instanceof ArrayParameter array) {
                int number = windows.size();
                Reach reach = launch.arrays().get(number).reach();
                windows.add(new Window(
                        array, word, dispatch.buffer(number), launch.shapes().get(number), reach.from(), reach.to()));
            }
            word += parameter.words();
        }
        return windows;
    }

    /** Whether some argument of the launch sees its buffer as another type than it was allocated as. */
    public static boolean anyReinterpreted(Dispatch dispatch) {
        return ((Command) dispatch).launch().reinterprets();
    }

    public long bytes() {
        return to - from;
    }
}
