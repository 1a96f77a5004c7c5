package dev.weft.backend.cpu.reference;

import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.LocalArray;
import dev.weft.backend.KernelFacts.SourceLine;
import java.util.List;

/** Names an element as the user knows it, such as {@code tile[3]}. */
interface ArrayName {
    String element(long index);

    /** For a local array, from the stack of the call that asked for it. */
    static ArrayName local(KernelFacts kernel, Throwable request) {
        return index -> {
            SourceLine line = UserFrames.lineOf(request, kernel);
            List<String> names = kernel.localArrays().stream()
                    .filter(array -> array.declaredAt().equals(line))
                    .map(LocalArray::name)
                    .distinct()
                    .toList();
            return names.size() == 1
                    ? names.getFirst() + "[" + index + "]"
                    : "element " + index + " of the local array made at " + line;
        };
    }
}
