package dev.weft.backend.cpu.lanes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.backend.cpu.lanes.Segment.Kind;
import java.lang.classfile.TypeKind;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What small kernels become. Results are tested on the device. */
class PlanTest {
    private static final String HEADING = "weft-lanes 1 memory float argument 0 0 memory float argument 1 2 kernel ";

    private static Plan plan(String body, int... unitStrides) {
        BitSet ones = new BitSet();
        IntStream.of(unitStrides).forEach(ones::set);
        Variant variant = new Variant(List.of(), 32, true, true, ones, List.of(0, 1));
        return Plan.of(LockstepReader.read(HEADING + body + " end"), variant, 512)
                .orElseThrow();
    }

    private static List<Kind> loops(Plan plan) {
        return plan.segments().stream()
                .map(Segment::kind)
                .filter(kind -> kind != Kind.UNIFORM)
                .toList();
    }

    private static String copyFrom(String index) {
        return "store boolean 1 1 float item load 0 float " + index;
    }

    @Test
    void neighboursShortStridesAndClampedIndicesAreLoadedAsVectors() {
        for (String index : List.of(
                "add item word int 4",
                "mul item int 3",
                "min item word int 4",
                "div item word int 4",
                "and mul item item int 31")) {
            assertEquals(List.of(Kind.VECTOR), loops(plan(copyFrom(index))), index);
        }
    }

    @Test
    void aStrideIsGatheredUnlessTheLaunchMakesItOne() {
        String body = copyFrom("mul item word int 4");
        assertEquals(List.of(Kind.VECTOR, Kind.SCALAR, Kind.VECTOR), loops(plan(body)));
        assertEquals(List.of(Kind.VECTOR), loops(plan(body, 4)));
    }

    @Test
    void doublesHalveTheLanesButALongIndexDoesNot() {
        assertEquals(
                16, plan("store lt add convert long item word long 4 word long 5 1 float item float 0").code.lanes);
        assertEquals(8, plan("store boolean 1 1 float item convert float sqrt convert double item").code.lanes);
    }

    @Test
    void aCounterThatStartsAtTheItemStaysARampInALoopThatItemsLeave() {
        Plan plan = plan("""
                set $i0 item
                set $b1 lt $i0 word int 4
                while 0 $b1
                 store $b1 1 float $i0 load 0 float $i0
                 set $i0 add $i0 int 256
                 set $b1 and $b1 lt $i0 word int 4
                end""");
        assertEquals(List.of(Kind.VECTOR, Kind.VECTOR), loops(plan));
        assertEquals(
                Level.GANG, plan.home(new Lockstep.Variable(TypeKind.INT, 0)).level());
    }

    @Test
    void longArithmeticIsCutIntoMethodsThatTheJitKeepsInRegisters() {
        Plan plan = plan("store boolean 1 1 float item " + "sqrt ".repeat(300) + "load 0 float item");
        assertEquals(List.of(Kind.VECTOR, Kind.VECTOR, Kind.VECTOR), loops(plan));
    }

    @Test
    void vectorsOfTwoLanesAreNotWorthHaving() {
        Lockstep kernel = LockstepReader.read(
                HEADING + "store boolean 1 1 float item convert float sqrt convert double item end");
        assertEquals(
                Optional.empty(),
                Plan.of(kernel, new Variant(List.of(), 32, true, true, new BitSet(), List.of(0, 1)), 128));
    }

    @Test
    void aLaterFormatIsRefused() {
        String message = assertThrows(
                        IllegalArgumentException.class, () -> LockstepReader.read("weft-lanes 2 kernel end"))
                .getMessage();
        assertTrue(message.contains("format 2"), message);
    }

    @Test
    void aModuleWithoutTheExpectedApiIsRefusedBeforeAnythingRuns() {
        VectorApi changed = new VectorApi(Object.class.getModule());
        assertThrows(UnsupportedOperationException.class, () -> ProgramWriter.define(plan(copyFrom("item")), changed));
    }
}
