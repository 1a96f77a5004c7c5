package dev.weft.backend.cpu.reference;

import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.backend.Backend;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.Dispatch;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.cpu.host.HostDevice;
import dev.weft.backend.cpu.host.HostProgram;
import java.lang.StackWalker.StackFrame;
import java.util.List;

/** The {@code reference} device, which calls the user's own method. */
public final class ReferenceBackend implements Backend {
    @Override
    public String name() {
        return "reference";
    }

    @Override
    public List<DeviceInfo> devices(DeviceOptions options) {
        return List.of(HostDevice.facts(name(), "The kernel's own Java method, with race detection", 1));
    }

    @Override
    public DriverDevice open(DeviceInfo device, DeviceOptions options) {
        return new HostDevice() {
            @Override
            protected HostProgram newProgram(CompiledKernel kernel, int subGroupSize) {
                return new ReferenceProgram(subGroupSize);
            }

            @Override
            public boolean callsMethod() {
                return true;
            }
        };
    }

    /** A kernel on the {@code reference} device. */
    private static final class ReferenceProgram extends HostProgram {
        /** Once the method has run, its class is initialised for good. */
        private volatile boolean hasRun;

        ReferenceProgram(int subGroupSize) {
            super(subGroupSize);
        }

        @Override
        protected Runnable prepare(Dispatch dispatch) {
            if (!hasRun) {
                refuseStaticInitializer(dispatch);
            }
            return () -> {
                Execution execution = Execution.of(dispatch);
                execution.run().ifPresent(failure -> new Diagnosis(dispatch, failure).report(execution));
                hasRun = true;
            };
        }

        /** The JVM would hold the device's threads until the initialiser ended, while it waited for them. */
        private static void refuseStaticInitializer(Dispatch dispatch) {
            KernelFacts kernel = dispatch.kernel().facts();
            String kernelPackage = dispatch.method().getClass().getPackageName();
            StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).forEach(frame -> {
                if (initializes(frame, kernelPackage, kernel.declaredAt().file())) {
                    throw new IllegalStateException(kernel.name()
                            + " cannot be launched on the reference device from the"
                            + " static initialiser of " + frame.getClassName() + ": the device's threads could not call"
                            + " that class's methods until the initialiser had ended. Launch it from a method, or from"
                            + " another source file.");
                }
            });
        }

        private static boolean initializes(StackFrame frame, String packageName, String file) {
            return frame.getMethodName().equals("<clinit>")
                    && file.equals(frame.getFileName())
                    && frame.getDeclaringClass().getPackageName().equals(packageName);
        }
    }
}
