package dev.weft.benchmarks;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;

/** The type of an array's numbers. */
public enum Element {
    BYTE(1, 0),
    INT(4, 0),
    LONG(8, 0),
    HALF(2, 1e-3),
    BFLOAT16(2, 8e-3),
    FLOAT(4, 1e-4),
    DOUBLE(8, 1e-10);

    public final int bytes;

    /** The error allowed to fused and approximate arithmetic, as a fraction of an output's largest. */
    final double looseTolerance;

    Element(int bytes, double looseTolerance) {
        this.bytes = bytes;
        this.looseTolerance = looseTolerance;
    }

    boolean isInteger() {
        return looseTolerance == 0;
    }

    double at(MemorySegment array, long index) {
        return switch (this) {
            case BYTE -> array.getAtIndex(JAVA_BYTE, index);
            case INT -> array.getAtIndex(JAVA_INT, index);
            case LONG -> (double) array.getAtIndex(JAVA_LONG, index);
            case HALF -> Float.float16ToFloat(array.getAtIndex(JAVA_SHORT, index));
            case BFLOAT16 -> fromBFloat16(array.getAtIndex(JAVA_SHORT, index));
            case FLOAT -> array.getAtIndex(JAVA_FLOAT, index);
            case DOUBLE -> array.getAtIndex(JAVA_DOUBLE, index);
        };
    }

    String show(MemorySegment array, long index) {
        double value = at(array, index);
        if (isInteger()) {
            return Long.toString((long) value);
        }
        return this == DOUBLE ? Double.toString(value) : Float.toString((float) value);
    }

    static float[] toFloats(double[] values) {
        float[] rounded = new float[values.length];
        for (int i = 0; i < values.length; i++) {
            rounded[i] = (float) values[i];
        }
        return rounded;
    }

    public static float fromBFloat16(short bits) {
        return Float.intBitsToFloat(bits << 16);
    }

    /** Rounds a finite value to nearest, with ties to even. */
    public static short toBFloat16(float value) {
        int bits = Float.floatToRawIntBits(value);
        return (short) ((bits + 0x7FFF + ((bits >> 16) & 1)) >> 16);
    }
}
