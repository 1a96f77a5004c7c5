package dev.weft.backend.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.IntView2;
import dev.weft.KernelException;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.backend.DriverQueue;
import dev.weft.spi.Launch;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ArgumentFormatTest {
    private static final Probe PLAIN = new Probe(false);
    private static final Range RANGE = Range.of(37, 9).groupSize(8, 4);

    private Device device;
    private LongArray out;
    private IntView2 view;

    @BeforeAll
    static void requireDriver() {
        assumeFalse(Device.list().isEmpty(), "No OpenCL driver is installed");
    }

    @BeforeEach
    void open() {
        device = Device.open("opencl:0");
        out = LongArray.allocate(device, 23).slice(3, 23);
        view = IntArray.allocate(device, 40).slice(5, 35).view(5, 6).slice(1, 1, 6, 2);
    }

    @AfterEach
    void close() {
        device.close();
    }

    @Test
    void passesEveryKindOfArgument() {
        PLAIN.launch(device, RANGE, 5, Long.MIN_VALUE + 1, out, view);
        assertArrayEquals(
                new long[] {5, Long.MIN_VALUE + 1, 20, 6, 29, 5, 3, 6, 2, 37, 9, 1, 8, 4, 8, 4, 5, 3, 2},
                out.slice(0, 19).toArray());
    }

    @Test
    void flattensTheGroupsOfAKernelWithSubGroups() {
        Probe probe = new Probe(true);
        probe.launch(device, RANGE, 5, 0, out, view);
        assertArrayEquals(new long[] {8, 4, 32, 1, 5, 3}, out.slice(12, 18).toArray());
        if (out.get(19) != 0) {
            assertEquals(Launch.plan(probe, device).subGroupSize().orElseThrow(), out.get(19));
        }
    }

    @Test
    void clearsAFaultRecordBeforeItsSlotComesRoundAgain() {
        for (int launch = 0; launch < 2 * DriverQueue.CAPACITY + 10; launch++) {
            if (launch % DriverQueue.CAPACITY == 3 && launch < 2 * DriverQueue.CAPACITY) {
                PLAIN.launch(device, RANGE, -launch, 0, out, view);
                assertEquals(
                        "Probe.probe failed at Probe.java:4, in work item 7: index " + -launch
                                + " is out of bounds for out of length 20",
                        assertThrows(KernelException.class, device::synchronize).getMessage());
            } else {
                PLAIN.launch(device, RANGE, launch, 0, out, view);
            }
        }
        device.synchronize();
    }

    @Test
    void emptiesThePrintBufferForEachLaunch() {
        PrintStream original = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            for (long large : new long[] {42, 0, 42}) {
                PLAIN.launch(device, RANGE, 0, large, out, view);
            }
            device.synchronize();
        } finally {
            System.setOut(original);
        }
        assertEquals("1.50!1.50!", printed.toString(UTF_8));
    }
}
