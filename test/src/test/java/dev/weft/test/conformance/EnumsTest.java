package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.IntBinaryOperator;
import java.util.function.LongConsumer;

/** Enums as values, in switches and as arguments. */
@SuppressWarnings("EnumOrdinal") // An ordinal is how a kernel stores an enum.
class EnumsTest {
    enum Direction {
        NORTH,
        EAST,
        SOUTH,
        WEST;

        Direction turned() {
            return switch (this) {
                case NORTH -> EAST;
                case EAST -> SOUTH;
                case SOUTH -> WEST;
                case WEST -> NORTH;
            };
        }

        boolean isVertical() {
            return this == NORTH || this == SOUTH;
        }
    }

    enum Rule implements IntBinaryOperator {
        SUM(1) {
            @Override
            public int applyAsInt(int a, int b) {
                return a + b * weight;
            }
        },
        PLAIN(2),
        LOWER(3) {
            @Override
            public int applyAsInt(int a, int b) {
                return super.applyAsInt(a, b) - weight;
            }
        };

        final int weight;

        Rule(int weight) {
            this.weight = weight;
        }

        @Override
        public int applyAsInt(int a, int b) {
            return a * b + weight;
        }
    }

    record Walker(Direction facing, int position) {}

    private static void onEnums(int a, int b, LongConsumer out) {
        Walker walker = new Walker(a < b ? Direction.NORTH : Direction.WEST, 0);
        for (int i = 0; i < a; i++) {
            int position = walker.position();
            switch (walker.facing()) {
                case NORTH -> position += 100;
                case EAST, WEST -> position += b;
                default -> position *= 2;
            }
            walker = new Walker(walker.facing().turned(), position);
        }
        out.accept(walker.position());
        out.accept(Rule.values()[Math.floorMod(a, 3)].applyAsInt(a, b));
        out.accept(Rule.LOWER.applyAsInt(b, Rule.SUM.weight));
        out.accept(walker.facing().ordinal());
        out.accept(bits(walker.facing().isVertical()));
        out.accept(bits(walker.facing() != Direction.EAST));
    }

    @Kernel
    static void walk(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, EnumsTest::onEnums);
    }

    @DeviceTest
    void valuesSwitchesAndMethods(Device device) {
        Jvm.agreesOnInts(device, EnumsTestKernels::walk, EnumsTest::onEnums, Edges.smallInts());
    }

    @Kernel
    static void turn(WorkItem it, Direction direction, Walker walker, IntArray out) {
        out.set(0, direction.turned().ordinal());
        out.set(1, walker.facing() == direction ? walker.position() : -1);
    }

    @DeviceTest
    void enumsAreArguments(Device device) {
        IntArray out = IntArray.allocate(device, 2);
        for (Direction direction : Direction.values()) {
            EnumsTestKernels.turn(device, Range.of(1), direction, new Walker(Direction.SOUTH, 9), out);
            int[] expected = {direction.turned().ordinal(), direction == Direction.SOUTH ? 9 : -1};
            assertArrayEquals(expected, out.toArray());
        }
    }
}
