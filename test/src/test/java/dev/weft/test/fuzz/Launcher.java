package dev.weft.test.fuzz;

import dev.weft.Device;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.internal.device.QueueHandle;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Launches a random kernel on one device. */
record Launcher(Method method, Device device, Tally tally) {
    Launcher(Class<?> launchers, Device device, Tally tally) {
        this(
                Stream.of(launchers.getMethods())
                        .filter(method ->
                                method.getName().equals("run") && method.getParameterTypes()[0] == Device.class)
                        .findFirst()
                        .orElseThrow(),
                device,
                tally);
    }

    /** A class that is declared in the kernel's. */
    Class<?> nested(String name) {
        Class<?> launchers = method.getDeclaringClass();
        try {
            return launchers.getClassLoader().loadClass(launchers.getName().replace("Kernels", "$" + name));
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    Optional<Outcome.Faulted> launch(List<Long> size, List<?> arguments) {
        return launch(range(size), arguments);
    }

    /** Waits for the launch, and gives its fault. A race, which no random kernel should have, is thrown. */
    Optional<Outcome.Faulted> launch(Range range, List<?> arguments) {
        Optional<Outcome.Faulted> fault = faultOf(range, arguments);
        tally.launched(
                device.info().id(), QueueHandle.siteOf(device.defaultQueue()).lastKernel(), fault.isPresent());
        return fault;
    }

    private Optional<Outcome.Faulted> faultOf(Range range, List<?> arguments) {
        List<Object> all = new ArrayList<>(List.of(device, range));
        all.addAll(arguments);
        try {
            method.invoke(null, all.toArray());
            device.synchronize();
            return Optional.empty();
        } catch (KernelException fault) {
            if (fault.getMessage().contains("data race") || fault.getMessage().contains("nothing has written")) {
                throw fault;
            }
            return Optional.of(new Outcome.Faulted(
                    fault.line(),
                    fault.workItem(),
                    fault.index().orElse(0),
                    fault.length().orElse(0)));
        } catch (InvocationTargetException refused) {
            throw new IllegalStateException(refused.getCause());
        } catch (IllegalAccessException e) {
            throw new LinkageError("The launcher is not public", e);
        }
    }

    static Range range(List<Long> size) {
        return switch (size.size()) {
            case 1 -> Range.of(size.get(0));
            case 2 -> Range.of(size.get(0), size.get(1));
            default -> Range.of(size.get(0), size.get(1), size.get(2));
        };
    }
}
