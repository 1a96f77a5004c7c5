package dev.weft.benchmarks;

import static dev.weft.benchmarks.RawOpenCl.check;
import static org.lwjgl.opencl.CL10.CL_DEVICE_NAME;
import static org.lwjgl.opencl.CL10.CL_DEVICE_NOT_FOUND;
import static org.lwjgl.opencl.CL10.CL_DEVICE_TYPE_ALL;
import static org.lwjgl.opencl.CL10.CL_PLATFORM_NAME;
import static org.lwjgl.opencl.CL10.clGetDeviceIDs;
import static org.lwjgl.opencl.CL10.clGetDeviceInfo;
import static org.lwjgl.opencl.CL10.clGetPlatformIDs;
import static org.lwjgl.opencl.CL10.clGetPlatformInfo;

import dev.weft.Device;
import dev.weft.DeviceInfo;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;
import org.lwjgl.PointerBuffer;

/** An OpenCL device, as the driver names it. */
record RawDevice(long handle, String platform, String name) {
    private static final int MOST_HANDLES = 64;
    private static final int MOST_TEXT_BYTES = 1 << 20;

    /** Among devices of one name, Weft keeps the driver's order. */
    static RawDevice matching(DeviceInfo info) {
        long earlierTwins = Device.list().stream()
                .takeWhile(other -> !other.id().equals(info.id()))
                .filter(other ->
                        other.name().equals(info.name()) && other.driver().equals(info.driver()))
                .count();
        return all().stream()
                .filter(raw -> raw.name.equals(info.name()) && info.driver().startsWith(raw.platform))
                .skip(earlierTwins)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(info.id() + " is not an OpenCL device"));
    }

    boolean isNvidia() {
        return platform.startsWith("NVIDIA");
    }

    private static List<RawDevice> all() {
        List<RawDevice> devices = new ArrayList<>();
        for (long platform : handles((into, count) -> clGetPlatformIDs(into, count))) {
            String platformName = text((into, size) -> clGetPlatformInfo(platform, CL_PLATFORM_NAME, into, size));
            for (long device : handles((into, count) -> clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, into, count))) {
                String name = text((into, size) -> clGetDeviceInfo(device, CL_DEVICE_NAME, into, size));
                devices.add(new RawDevice(device, platformName, name));
            }
        }
        return devices;
    }

    private static long[] handles(ToIntBiFunction<PointerBuffer, int[]> query) {
        PointerBuffer handles = PointerBuffer.allocateDirect(MOST_HANDLES);
        int[] count = {0};
        int status = query.applyAsInt(handles, count);
        if (status != CL_DEVICE_NOT_FOUND) {
            check(status);
        }
        return IntStream.range(0, count[0]).mapToLong(handles::get).toArray();
    }

    static String text(ToIntBiFunction<ByteBuffer, PointerBuffer> query) {
        ByteBuffer text = ByteBuffer.allocateDirect(MOST_TEXT_BYTES);
        PointerBuffer size = PointerBuffer.allocateDirect(1);
        check(query.applyAsInt(text, size));
        return StandardCharsets.UTF_8
                .decode(text.limit((int) size.get(0)))
                .toString()
                .trim();
    }
}
