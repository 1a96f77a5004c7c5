package dev.weft.backend.cpu.reference;

import dev.weft.internal.array.Checks;
import dev.weft.internal.array.FailedCheck;
import dev.weft.spi.KernelDescription.Fault;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;

/** The items of a group, or of a sub-group, and what they do together. */
final class Team {
    /** The number, in the {@link Grid}, of the first member. */
    final long first;

    /** Every access by a member up to this time is ordered before all that any member does from now on. */
    long lastBarrier;

    private final Execution execution;
    private final int size;
    private final List<Item> arrived = new ArrayList<>();
    private List<?> values = List.of();

    Team(Execution execution, long first, int size) {
        this.execution = execution;
        this.first = first;
        this.size = size;
    }

    boolean contains(long number) {
        return number >= first && number < first + size;
    }

    void barrier(Item item) {
        meet(item, true, _ -> {
            lastBarrier = item.group.time++;
            Ordering.share(arrived);
            if (size == execution.grid.groupSize) {
                execution.confirmSuspicion();
            }
        });
    }

    <T> T broadcast(Item item, T value, int from) {
        if (from < 0 || from >= size) {
            throw new Checks.OutOfBounds(
                    "Cannot broadcast from item " + from + " of " + size,
                    new FailedCheck.Report(Fault.INDEX, from, size, null));
        }
        return shuffle(item, value, from);
    }

    <T> T shuffle(Item item, T value, int from) {
        List<T> all = meet(item, value, _ -> {});
        return from >= 0 && from < size ? all.get(from) : value;
    }

    long ballot(Item item, boolean condition) {
        return reduce(item, condition ? 1L << placeOf(item) : 0L, (left, right) -> left | right);
    }

    <T> T reduce(Item item, T value, BinaryOperator<T> operator) {
        return prefixes(item, value, operator).getLast();
    }

    <T> T inclusiveScan(Item item, T value, BinaryOperator<T> operator) {
        return prefixes(item, value, operator).get(placeOf(item));
    }

    <T> T exclusiveScan(Item item, T value, T identity, BinaryOperator<T> operator) {
        List<T> prefixes = prefixes(item, value, operator);
        return placeOf(item) == 0 ? identity : prefixes.get(placeOf(item) - 1);
    }

    /** In the tree that the language fixes. */
    private <T> List<T> prefixes(Item item, T value, BinaryOperator<T> operator) {
        return meet(item, value, all -> {
            for (int step = 1; step < size; step *= 2) {
                for (int i = step; i < size; i = (i + 1) | step) {
                    all.set(i, operator.apply(all.get((i & -step) - 1), all.get(i)));
                }
            }
        });
    }

    /** Waits for every member, and returns all their values, after the last to come has run {@code whenAllHaveCome}. */
    private <T> List<T> meet(Item item, T value, Consumer<List<T>> whenAllHaveCome) {
        if (arrived.isEmpty()) {
            values = new ArrayList<>(Collections.nCopies(size, value));
        }
        @SuppressWarnings("unchecked") // javac has checked that all the members are at the same call.
        List<T> all = (List<T>) values;
        all.set(placeOf(item), value);
        arrived.add(item);
        if (arrived.size() == size) {
            whenAllHaveCome.accept(all);
            if (size == 1) {
                arrived.clear();
                return all;
            }
            arrived.sort((left, right) -> Integer.compare(left.localIndex(), right.localIndex()));
            execution.scheduler.wake(arrived);
            arrived.clear();
        }
        execution.scheduler.suspend();
        return all;
    }

    private int placeOf(Item item) {
        return (int) (item.number - first);
    }
}
