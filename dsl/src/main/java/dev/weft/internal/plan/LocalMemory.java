package dev.weft.internal.plan;

import dev.weft.DeviceInfo;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.LocalArray;
import java.util.List;
import java.util.StringJoiner;

/** Works out how much local memory a launch needs. */
final class LocalMemory {
    private LocalMemory() {}

    /**
     * Sets the lengths of the launch's local arrays, and returns the bytes that a group needs.
     *
     * @param staticBytes what the driver says that the kernel needs besides the arrays sized at launch
     * @param hasArguments if not, a length that makes no sense counts as 0
     */
    static long measure(LaunchState launch, long staticBytes, boolean hasArguments) {
        List<LocalArray> arrays = launch.kernel().facts().localArrays();
        long fixed = 0;
        long sized = 0;
        for (int index = 0; index < arrays.size(); index++) {
            LocalArray array = arrays.get(index);
            int length = length(launch, index, hasArguments);
            launch.localLengths[index] = length;
            if (array.sizedAtLaunch()) {
                sized += array.bytes(length);
            } else {
                fixed += array.bytes(length);
            }
        }
        return sized == 0 ? fixed : Math.max(fixed, staticBytes) + sized;
    }

    /** The bytes of the arrays whose lengths are constants. */
    static long fixedBytes(LaunchState launch) {
        List<LocalArray> arrays = launch.kernel().facts().localArrays();
        long bytes = 0;
        for (int index = 0; index < arrays.size(); index++) {
            if (!arrays.get(index).sizedAtLaunch()) {
                launch.localLengths[index] = length(launch, index, false);
                bytes += arrays.get(index).bytes(launch.localLengths[index]);
            }
        }
        return bytes;
    }

    private static int length(LaunchState launch, int index, boolean hasArguments) {
        String problem;
        try {
            long length = launch.kernel().localLength(index, launch);
            if (length >= 0) {
                return Math.clamp(length, 0, Integer.MAX_VALUE);
            }
            problem = "would have length " + length;
        } catch (ArithmeticException e) {
            problem = "has no length (" + e.getMessage() + ")";
        }
        if (!hasArguments) {
            return 0;
        }
        KernelFacts kernel = launch.kernel().facts();
        LocalArray array = kernel.localArrays().get(index);
        throw new IllegalArgumentException(kernel.name() + ": with these arguments the local array " + array.name()
                + " (" + array.declaredAt() + ") " + problem + ".");
    }

    static IllegalArgumentException refusal(LaunchState launch, long bytes, DeviceInfo device) {
        KernelFacts kernel = launch.kernel().facts();
        StringJoiner arrays = new StringJoiner(", ");
        for (int index = 0; index < kernel.localArrays().size(); index++) {
            LocalArray array = kernel.localArrays().get(index);
            if (launch.localLength(index) > 0) {
                arrays.add(
                        array.name() + " (" + array.declaredAt() + ") takes " + array.bytes(launch.localLength(index)));
            }
        }
        return new IllegalArgumentException(
                kernel.name() + " needs " + bytes + " bytes of local memory, but the limit on " + device + " is "
                        + device.localMemoryBytes() + ": " + arrays + ".");
    }
}
