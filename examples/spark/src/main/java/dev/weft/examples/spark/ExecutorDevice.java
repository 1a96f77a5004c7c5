package dev.weft.examples.spark;

import dev.weft.Device;
import dev.weft.DeviceInfo;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;

/** The device of a Spark executor. It stays open, so that later tasks find their kernels built. */
public final class ExecutorDevice {
    private static final String UNASSIGNED = "";
    private static final Map<String, Device> BY_ADDRESS = new ConcurrentHashMap<>();

    private ExecutorDevice() {}

    /** The device at the GPU address that Spark gave this task, or {@link Device#open()}'s if it gave none. */
    public static Device forTask() {
        ResourceInformation gpu = TaskContext.get().resourcesJMap().get("gpu");
        return BY_ADDRESS.computeIfAbsent(
                gpu == null ? UNASSIGNED : gpu.addresses()[0],
                address ->
                        address.equals(UNASSIGNED) ? Device.open() : Device.open(idAt(address, ExecutorDevice::gpus)));
    }

    /** An address is whatever the cluster's discovery script printed: a GPU's number on its machine, or a Weft id. */
    static String idAt(String address, Supplier<List<String>> gpus) {
        if (!address.matches("\\d{1,9}")) {
            return address;
        }
        List<String> ids = gpus.get();
        int number = Integer.parseInt(address);
        if (number >= ids.size()) {
            throw new IllegalStateException("Spark assigned GPU " + number + ", but this executor's GPUs are " + ids);
        }
        return ids.get(number);
    }

    private static List<String> gpus() {
        return Device.gpus().stream().map(DeviceInfo::id).toList();
    }
}
