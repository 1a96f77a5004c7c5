package dev.weft.backend.opencl;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weft.backend.common.system.Preloader;
import java.io.IOException;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandles;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL12;
import org.lwjgl.opencl.CLCapabilities;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.JNI;
import org.lwjgl.system.Library;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;

/**
 * Loads LWJGL on two threads of its own, while the caller starts the drivers. Generating its bindings and unpacking its
 * native library each take a tenth of a second, and each shape of call some milliseconds to link. None of it needs OpenCL.
 */
final class Bindings {
    private static final int STEPS = 3;

    private final Semaphore loaded = new Semaphore(0);
    private final AtomicReference<@Nullable Error> failure = new AtomicReference<>();

    /** Starts loading. */
    Bindings(String library) {
        if (load(() -> configure(library))) {
            start(this::generate);
            start(this::unpack);
        } else {
            loaded.release(STEPS - 1);
        }
    }

    private static void configure(String library) {
        Configuration.OPENCL_LIBRARY_NAME.set(library);
        // LWJGL's default, sun.misc.Unsafe, makes the JVM print warnings.
        Configuration.MEMORY_BACKEND.set(Configuration.MEMORY_BACKEND.get("ffm"));
    }

    private static void start(Runnable work) {
        Thread thread = new Thread(work, "weft-loader");
        thread.setDaemon(true);
        thread.start();
    }

    /** Waits until LWJGL can be called, or throws what loading it threw. */
    void await() {
        loaded.acquireUninterruptibly(STEPS);
        Error error = failure.get();
        if (error != null) {
            throw error;
        }
    }

    private void generate() {
        if (load(() -> initialize(JNI.class))) {
            try {
                link(Linker.nativeLinker().defaultLookup().findOrThrow("abs").address());
            } catch (LinkageError _) {
                // The process may be exiting. Otherwise the first real call meets the same error.
            }
        }
    }

    private void unpack() {
        if (load(() -> {
            loadNativeLibrary();
            initialize(MemoryUtil.class, MemoryStack.class, CL10.class, CL12.class, CLCapabilities.class);
        })) {
            Preloader.loadRunTimeAnd(DeviceProbe.class, OpenClDevice.class, OpenClQueue.class, OpenClProgram.class);
        }
    }

    /** Processes take turns, since one that loads the library while another is unpacking it crashes. */
    private static void loadNativeLibrary() {
        String user = Integer.toHexString(System.getProperty("user.name").hashCode());
        Path turn = Path.of(System.getProperty("java.io.tmpdir"), "weft-lwjgl-" + user + ".lock");
        try (FileChannel file = FileChannel.open(turn, CREATE, WRITE, NOFOLLOW_LINKS);
                var _ = file.lock()) {
            Library.initialize();
        } catch (IOException | OverlappingFileLockException _) {
            // Nothing can be unpacked there, or another class loader has the turn for this process.
        }
    }

    /** Runs one of the steps that {@link #await} waits for. Even naming a class may fail, if its jar is missing. */
    private boolean load(Runnable step) {
        try {
            step.run();
            return true;
        } catch (Error e) {
            // A later step may see only that a class has failed before.
            failure.compareAndSet(null, e);
            return false;
        } finally {
            loaded.release();
        }
    }

    private static void initialize(Class<?>... types) {
        for (Class<?> type : types) {
            try {
                MethodHandles.lookup().ensureInitialized(type);
            } catch (IllegalAccessException e) {
                throw new LinkageError("Cannot reach " + type, e);
            }
        }
    }

    /**
     * Makes each shape of call that a first result needs, in the order that it does. The function is one that does nothing
     * of note, and the 64-bit calling conventions let a caller pass it too many arguments.
     */
    private static void link(long function) {
        JNI.callPPI(0, 0L, 0L, function); // clGetPlatformIDs
        JNI.callPPPPI(0L, 0, 0L, 0L, 0L, function); // clGetPlatformInfo, clGetDeviceInfo
        JNI.callPPP(0L, 0L, function); // clGetExtensionFunctionAddressForPlatform
        JNI.callPJPPI(0L, 0L, 0, 0L, 0L, function); // clGetDeviceIDs
        JNI.callPPPPPP(0L, 0, 0L, 0L, 0L, 0L, function); // clCreateContext
        JNI.callPI(0L, function); // clRetainContext, clFlush
        JNI.callPPJPP(0L, 0L, 0L, 0L, function); // clCreateCommandQueue
        JNI.callPJPPPP(0L, 0L, 0L, 0L, 0L, function); // clCreateBuffer
        JNI.callPPPPPPPI(0L, 0L, 0, 0L, 0L, 0L, 0, 0L, 0L, function); // clEnqueue{Read,Write}Buffer, a launch
        JNI.callPPJPPPPPP(0L, 0L, 0, 0L, 0L, 0L, 0, 0L, 0L, 0L, function); // clEnqueueMapBuffer
        JNI.callPPPPPPPPI(0L, 0L, 0L, 0L, 0L, 0L, 0, 0L, 0L, function); // clEnqueueFillBuffer
        JNI.callPPPI(0L, 0, 0L, 0L, function); // clEnqueueMarkerWithWaitList, clSetKernelArg
        JNI.callPI(0, 0L, function); // clWaitForEvents
        JNI.callPPPPPPP(0L, 0, 0L, 0L, 0L, 0L, 0L, function); // clCreateProgramWithBinary
        JNI.callPPPPPI(0L, 0, 0L, 0L, 0L, 0L, function); // clBuildProgram
        JNI.callPPPP(0L, 0L, 0L, function); // clCreateKernel
        JNI.callPPPPPI(0L, 0L, 0, 0L, 0L, 0L, function); // clGetKernelWorkGroupInfo
    }
}
