package dev.weft.algorithms.internal;

import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import java.util.Objects;

/** Refuses a call before it has written anything. Messages start with the name of the method. */
public record Arguments(String method, CommandQueue queue) {
    /** Requires an open array of the queue's device. */
    public Arguments array(String name, DeviceArray array) {
        Objects.requireNonNull(array, name);
        if (!array.device().equals(queue.device())) {
            throw refusal(name + " belongs to " + array.device() + ", but the work runs on " + queue.device()
                    + ". Each Device.open gives a device of its own; copy the array with copyFrom.");
        }
        try {
            array.slice(0, 0).close();
        } catch (IllegalStateException closed) {
            throw new IllegalStateException(method + ": " + name + " cannot be used. " + closed.getMessage(), closed);
        }
        return this;
    }

    /** As {@link #array(String, DeviceArray)}, of a given length. */
    public Arguments array(String name, DeviceArray array, long length) {
        array(name, array);
        if (array.length() != length) {
            throw refusal(name + " has length " + array.length() + ", but must have length " + length + ".");
        }
        return this;
    }

    public Arguments notNegative(String name, long value) {
        if (value < 0) {
            throw refusal(name + " is " + value + ", but cannot be negative.");
        }
        return this;
    }

    public Arguments apart(String name, DeviceArray array, String otherName, DeviceArray other) {
        if (array.overlaps(other)) {
            throw refusal(name + " must not overlap " + otherName + ".");
        }
        return this;
    }

    /** For arrays of one length. */
    public Arguments sameOrApart(String name, DeviceArray array, String otherName, DeviceArray other) {
        if (array.overlaps(other) && array.offset() != other.offset()) {
            throw refusal(name + " may be the same elements as " + otherName + ", but must not overlap it in part.");
        }
        return this;
    }

    public IllegalArgumentException refusal(String reason) {
        return new IllegalArgumentException(method + ": " + reason);
    }
}
