package dev.weft.benchmarks.wide;

import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.benchmarks.Contender;
import dev.weft.benchmarks.Output;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A case's arrays on a device, which all variants of its kernel share. */
final class OnWeft implements AutoCloseable {
    private final Device device;
    private final List<Object> arguments = new ArrayList<>();
    private final List<DeviceArray> arrays = new ArrayList<>();
    private final List<Output> outputs = new ArrayList<>();

    OnWeft(Device device, Case problem) {
        this.device = device;
        arguments.add(device);
        arguments.add(problem.grid.range());
        problem.arguments.forEach(
                argument -> arguments.add(argument instanceof Buffer buffer ? place(buffer) : argument));
    }

    private Object place(Buffer buffer) {
        DeviceArray array = buffer.allocate(device);
        arrays.add(array);
        if (buffer.output()) {
            MemorySegment copy = Case.room(buffer);
            outputs.add(new Output(() -> array.copyFrom(copy.fill((byte) 0)), () -> {
                array.copyTo(copy);
                return copy;
            }));
        } else {
            array.copyFrom(buffer.host());
        }
        Object[] extents = buffer.extents().toArray();
        if (extents.length == 0) {
            return array;
        }
        return invoke(
                method(array.getClass(), "view", view -> view.getParameterCount() == extents.length), array, extents);
    }

    /** Takes the generated class of launchers, and the kernel's name. */
    Contender contender(String name, Class<?> launchers, String kernel) {
        Method launcher = method(launchers, kernel, candidate -> candidate.getParameterTypes()[0] == Device.class);
        launcher.setAccessible(true);
        Object[] all = arguments.toArray();
        return Contender.weft(name, device, () -> invoke(launcher, null, all), outputs.toArray(Output[]::new));
    }

    private static Method method(Class<?> owner, String name, Predicate<Method> overload) {
        return Stream.of(owner.getDeclaredMethods())
                .filter(method -> method.getName().equals(name))
                .filter(overload)
                .findFirst()
                .orElseThrow();
    }

    private static Object invoke(Method method, @Nullable Object receiver, Object[] arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(method.getName() + " failed: " + e.getCause(), e);
        }
    }

    @Override
    public void close() {
        arrays.forEach(DeviceArray::close);
    }
}
