package dev.weft.backend.cpu.reference;

import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.LocalArray;
import dev.weft.backend.KernelFacts.SourceLine;
import java.util.List;

/** Names an array, or an element such as {@code tile[3]}, as the user knows it. Places and spans count bytes. */
interface ArrayName {
    String element(long offset);

    /** The names by which the kernel may have reached a run of elements, the likeliest first. */
    List<String> behind(long first, long span);

    /** A local array, known by the stack of the call that asked for it. */
    record Local(KernelFacts kernel, int elementBytes, Throwable request) implements ArrayName {
        @Override
        public String element(long offset) {
            long index = offset / elementBytes;
            List<String> names = behind(offset, elementBytes);
            return names.size() == 1
                    ? names.getFirst() + "[" + index + "]"
                    : "element " + index + " of the local array made at " + UserFrames.lineOf(request, kernel);
        }

        @Override
        public List<String> behind(long first, long span) {
            SourceLine line = UserFrames.lineOf(request, kernel);
            return kernel.localArrays().stream()
                    .filter(array -> array.declaredAt().equals(line))
                    .map(LocalArray::name)
                    .distinct()
                    .toList();
        }
    }
}
