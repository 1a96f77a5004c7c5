package dev.weft.backend;

import dev.weft.GroupItem;
import dev.weft.spi.LaunchValues;
import java.util.function.Consumer;

/**
 * One launch, checked and planned. Its range is not empty. Among the words, the offset of an array of records is in
 * bytes, and that of an empty array or view is 0.
 */
public interface Dispatch extends LaunchValues {
    CompiledKernel kernel();

    /** The number of axes that the program was built for. */
    int rank();

    /** The number of groups along an axis, the last of which may hold padding. */
    long groupCount(int axis);

    /** The buffer behind the {@code index}th array or view parameter. */
    Buffer buffer(int index);

    /** The number of elements in the {@code index}th local array: never negative. */
    int localLength(int index);

    /** Where the launch's fault and prints go. It stays valid until the next marker has been awaited. */
    LaunchReport report();

    /** Calls the user's method with the user's arguments. Only for a device that {@link DriverDevice#callsMethod()}. */
    Consumer<GroupItem> method();

    /** A copy that stays valid after {@link DriverQueue#launch} returns. */
    Dispatch detach();
}
