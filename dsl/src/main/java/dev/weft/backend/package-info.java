/**
 * What a back end implements, and what the run time gives it.
 *
 * <p>A back end is a thin adapter. The run time checks every argument, plans each launch, orders work between queues,
 * keeps buffers alive while commands use them, pools memory, and words every message. A back end allocates, builds and
 * enqueues what it is told to. It reports a driver's failure as a {@link dev.weft.DeviceException}.
 *
 * <p>A back end implements {@link Backend}, {@link DriverDevice}, {@link DriverQueue}, {@link Buffer}, {@link Program},
 * {@link Marker}, {@link Gate} and perhaps {@link DriverGraph}, to which later releases add only default methods. The other
 * interfaces are the run time's to implement, and may gain methods.
 *
 * <p>Offsets and sizes are in bytes, and data is little-endian, unless stated otherwise.
 */
package dev.weft.backend;
