package dev.weft.backend.cpu.reference;

import dev.weft.DeviceArray;
import dev.weft.internal.array.Elements;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A group's items, clock and local memory. */
final class Group {
    final Execution execution;
    final long index;
    final long x;
    final int y;
    final int z;
    final Team team;

    /** Moves on at each barrier, fence and release of any of the items. */
    long time = 1;

    private final Map<List<Integer>, DeviceArray> localArrays = new HashMap<>();
    private int unfinished;

    Group(Execution execution, long index) {
        Grid grid = execution.grid;
        this.execution = execution;
        this.index = index;
        this.x = index % grid.groupsAcross;
        this.y = (int) (index / grid.groupsAcross % grid.groupsDown);
        this.z = (int) (index / grid.groupsAcross / grid.groupsDown);
        this.team = new Team(execution, index * grid.groupSize, grid.groupSize);
    }

    /** Creates the items that are to run. */
    List<Item> items() {
        Grid grid = execution.grid;
        List<Item> items = new ArrayList<>(grid.groupSize);
        for (int first = 0; first < grid.groupSize; first += grid.subGroupSize) {
            int lanes = Math.min(grid.subGroupSize, grid.groupSize - first);
            Team subGroup = new Team(execution, team.first + first, lanes);
            for (int lane = 0; lane < lanes; lane++) {
                Item item = new Item(this, subGroup, first + lane);
                if (grid.runsPadding || item.inRange()) {
                    items.add(item);
                }
            }
        }
        unfinished = items.size();
        return items;
    }

    /** The calls that lead to a request identify its array, since some items may have skipped earlier requests. */
    DeviceArray localArray(int length, int elementBytes, Function<Elements, DeviceArray> wrapper) {
        return localArrays.computeIfAbsent(UserFrames.callPath(), path -> {
            ArrayName name = new ArrayName.Local(execution.dispatch.kernel().facts(), elementBytes, new Throwable());
            return wrapper.apply(CheckedMemory.local(execution, path, name, Storage.local(length, elementBytes)));
        });
    }

    void itemEnded() {
        if (--unfinished == 0) {
            execution.confirmSuspicion();
        }
    }
}
