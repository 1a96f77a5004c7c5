package dev.weft.backend.common.report;

import dev.weft.backend.LaunchReport;
import dev.weft.backend.common.DriverBuffer;

/** Where a checked launch gets its fault record. */
public interface FaultRecords {
    /** Returns the slot for a launch. */
    int claim(LaunchReport report, boolean echoes);

    DriverBuffer buffer();

    /** Where kernels find {@link #buffer()}, if the driver says. Valid after a claim. */
    long address();
}
