package dev.weft.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.lwjgl.opencl.CL10.CL_MEM_OBJECT_ALLOCATION_FAILURE;
import static org.lwjgl.opencl.CL10.CL_OUT_OF_HOST_MEMORY;
import static org.lwjgl.opencl.CL10.CL_SUCCESS;

import dev.weft.DeviceException;
import dev.weft.DeviceOutOfMemoryException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.LongUnaryOperator;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CL12;
import org.lwjgl.system.APIUtil;

/** Turns OpenCL's error codes into exceptions. */
final class Status {
    private Status() {}

    static void check(int status, String call) {
        if (status != CL_SUCCESS) {
            throw failure(status, call);
        }
    }

    /** Makes a call that takes the address of its error code and returns a handle. */
    static long create(String call, LongUnaryOperator creator) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment status = arena.allocate(JAVA_INT);
            long handle = creator.applyAsLong(status.address());
            check(status.get(JAVA_INT, 0), call);
            return handle;
        }
    }

    static DeviceException failure(int status, String call) {
        String message = call + " failed with " + name(status) + ".";
        return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY
                ? new DeviceOutOfMemoryException(message)
                : new DeviceException(message);
    }

    private static String name(int status) {
        // The build statuses share their values with the first errors.
        return APIUtil.apiClassTokens(
                        (field, value) -> value < 0 && !field.getName().matches("CL_BUILD_(NONE|ERROR|IN_PROGRESS)"),
                        null,
                        CL10.class,
                        CL11.class,
                        CL12.class)
                .getOrDefault(status, "error " + status);
    }
}
