package dev.weft.benchmarks;

import java.util.List;

/**
 * One algorithm on one input, and the kernels that compete on it.
 *
 * @param work what one launch does, in the unit's numerator: gigabytes moved, or billions of operations
 * @param expected what every contender must produce, bit for bit
 */
@SuppressWarnings("ArrayRecordComponent") // A gigabyte, which is never copied or compared as a component.
record Workload(double work, String unit, float[] expected, Contender handWritten, List<Contender> weft) {}
