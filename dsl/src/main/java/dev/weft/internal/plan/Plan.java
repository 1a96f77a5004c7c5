package dev.weft.internal.plan;

import dev.weft.LaunchPlan;
import java.util.OptionalInt;

public record Plan(
        int groupSizeX, int groupSizeY, int groupSizeZ, OptionalInt subGroupSize, int actualSubGroupSize, String reason)
        implements LaunchPlan {
    @Override
    public int groupSize() {
        return groupSizeX * groupSizeY * groupSizeZ;
    }

    @Override
    public String toString() {
        return "groups of " + groupSizeX + " x " + groupSizeY + " x " + groupSizeZ + ", sub-groups of "
                + actualSubGroupSize + ": " + reason;
    }
}
