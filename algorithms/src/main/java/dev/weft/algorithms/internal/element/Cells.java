package dev.weft.algorithms.internal.element;

import dev.weft.DeviceCode;
import dev.weft.Double2;
import dev.weft.DoubleArray;
import dev.weft.F32;
import dev.weft.F64;
import dev.weft.Float4;
import dev.weft.FloatArray;
import dev.weft.I32;
import dev.weft.I64;
import dev.weft.Int4;
import dev.weft.IntArray;
import dev.weft.Long2;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;

/** An array, as a source and sink of its elements. The compiler leaves only the case that fits the array. */
@DeviceCode
public record Cells<N extends Num<N>>(NumArray<N> array) implements Buffer<N> {
    @Override
    public N get(long index) {
        return array.load(index);
    }

    @Override
    public void set(long index, N value) {
        array.store(index, value);
    }

    @Override
    public Quad<N> getQuad(long index) {
        N like = array.zero();
        NumArray<?> any = array;
        return switch ((Num<?>) like) {
            case I32 _ -> {
                Int4 all = ((IntArray) any).getInt4(index);
                yield new Quad<>(all.x(), all.y(), all.z(), all.w()).map(like::valueOf);
            }
            case F32 _ -> {
                Float4 all = ((FloatArray) any).getFloat4(index);
                yield new Quad<>(all.x(), all.y(), all.z(), all.w()).map(like::valueOf);
            }
            case I64 _ -> {
                Long2 low = ((LongArray) any).getLong2(index);
                Long2 high = ((LongArray) any).getLong2(index + 2);
                yield new Quad<>(low.x(), low.y(), high.x(), high.y()).map(like::valueOf);
            }
            case F64 _ -> {
                Double2 low = ((DoubleArray) any).getDouble2(index);
                Double2 high = ((DoubleArray) any).getDouble2(index + 2);
                yield new Quad<>(low.x(), low.y(), high.x(), high.y()).map(like::valueOf);
            }
            default -> Buffer.super.getQuad(index);
        };
    }

    @Override
    public void setQuad(long index, Quad<N> values) {
        NumArray<?> any = array;
        switch ((Num<?>) array.zero()) {
            case I32 _ -> {
                Quad<Integer> all = values.map(Num::intValue);
                ((IntArray) any).setInt4(index, new Int4(all.x(), all.y(), all.z(), all.w()));
            }
            case F32 _ -> {
                Quad<Float> all = values.map(Num::floatValue);
                ((FloatArray) any).setFloat4(index, new Float4(all.x(), all.y(), all.z(), all.w()));
            }
            case I64 _ -> {
                Quad<Long> all = values.map(Num::longValue);
                ((LongArray) any).setLong2(index, new Long2(all.x(), all.y()));
                ((LongArray) any).setLong2(index + 2, new Long2(all.z(), all.w()));
            }
            case F64 _ -> {
                Quad<Double> all = values.map(Num::doubleValue);
                ((DoubleArray) any).setDouble2(index, new Double2(all.x(), all.y()));
                ((DoubleArray) any).setDouble2(index + 2, new Double2(all.z(), all.w()));
            }
            default -> Buffer.super.setQuad(index, values);
        }
    }
}
