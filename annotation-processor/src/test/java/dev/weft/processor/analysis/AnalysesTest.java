package dev.weft.processor.analysis;

import static dev.weft.processor.ir.IrReader.definition;
import static dev.weft.processor.ir.IrReader.read;
import static dev.weft.processor.ir.IrReader.variable;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Printer;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnalysesTest {
    private static List<String> names(Collection<Memory> memories) {
        return memories.stream().map(Memory::name).sorted().toList();
    }

    private static Stmt.Loop loop(KernelIr kernel) {
        return Stmts.walk(kernel.body(), Stmt.Loop.class).findFirst().orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({
        "argument, GROUP",
        "read, GROUP",
        "piece, SUB_GROUP",
        "mask, SUB_GROUP",
        "own, ITEM",
        "stored, ITEM",
        "steered, ITEM",
        "after, GROUP"
    })
    void uniformityFollowsValuesAndControl(String variable, Scope expected) {
        KernelIr kernel = read("""
                kernel groups (n: int, in: int[], out: int[])
                argument = n + @group_size
                read = in[n]
                piece = @sub_group_index + n
                own = @lane + n
                mask = ballot (own > 0)
                stored = out[0]
                $x = 0
                if (own > 0)
                  $x = 1
                steered = $x
                $x = n
                after = $x
                out[own] = 0
                """);
        assertEquals(expected, Uniformity.of(kernel.body()).of(definition(kernel, variable)));
    }

    @Nested
    class Slices {
        private final KernelIr kernel = read("""
                kernel groups (counts: int[], x: int[], y: int[])
                trips = counts[0]
                block all
                  if (@group_index == 0L)
                    exit all
                  $i = 0
                  loop turns ($i < trips)
                    y[$i] = x[$i]
                    barrier group
                    $i = $i + 1
                  if (@local_index == 0)
                    exit all
                  y[0] = 0
                """);

        @Test
        void ofControlHaveOnlyTheJumpsThatSkipAMember() {
            assertEquals(
                    """
                    block all
                      if (@group_index == 0L)
                        exit all
                      loop turns ($i < trips)
                        barrier group
                    """,
                    Printer.print(ControlSlice.ofCollectives(kernel.body(), Scope.GROUP)
                            .keep(kernel.body())));
        }

        @Test
        void ofBarriersAddWhatSteersThem() {
            BarrierSlice steering = BarrierSlice.of(kernel.body(), Scope.GROUP);
            assertEquals(List.of("counts"), names(steering.trusted()));
            assertEquals(
                    List.of("trips", "i"),
                    Stmts.assigned(steering.slice().keep(kernel.body())).stream()
                            .map(Variable::name)
                            .toList());
        }
    }

    @Test
    void knownBitsFollowACounterAndSayWhatALaunchCouldAdd() {
        KernelIr kernel = read("""
                kernel (n: int)
                $i = 8
                loop turns ($i < n)
                  scaled = $i << 1
                  moved = $i + n
                  odd = $i + 1
                  $i = $i + 4
                """);
        KnownBits bits = new KnownBits(kernel.body());
        assertEquals(
                List.of(2, 3, 0),
                Stream.of("i", "scaled", "moved")
                        .map(name -> bits.lowZeros(variable(kernel, name)))
                        .toList());
        assertEquals(
                Optional.of(Set.of(kernel.words().getFirst().read())),
                bits.toClear(variable(kernel, "moved"), Exprs.ofInt(3), new SearchBudget()));
        assertEquals(Optional.empty(), bits.toClear(variable(kernel, "odd"), Exprs.ofInt(3), new SearchBudget()));
    }

    @Test
    void taintSpreadsThroughControlAndIntoLaterIterations() {
        KernelIr kernel = read("""
                kernel (n: int, x: int[])
                $late = 0
                $steered = 0
                clean = n + 1
                loop turns ($steered < n)
                  if ($late > 0)
                    $steered = 1
                  $late = x[0]
                """);
        TaintAnalysis taint = new TaintAnalysis(
                kernel.body(), stmt -> MemoryUse.read(stmt).findAny().isPresent());
        assertTrue(taint.reaches(variable(kernel, "steered")));
        assertFalse(taint.reaches(variable(kernel, "clean")));
        assertTrue(taint.steers(loop(kernel)));
    }

    @Test
    void aVariableIsDeclaredInTheInnermostListThatMentionsIt() {
        KernelIr kernel = read("""
                kernel (n: int)
                $sum = 0
                loop turns ($sum < n)
                  $term = n
                  $sum = $sum + $term
                """);
        Declarations declarations = new Declarations(kernel.body(), _ -> true);
        assertEquals(
                Stmts.targets(definition(kernel, "sum")),
                declarations.before(kernel.body().getFirst()));
        assertEquals(
                Set.copyOf(Stmts.targets(definition(kernel, "term"))),
                declarations.within(loop(kernel).body()));
    }

    @Test
    void aFormulaNeitherLoadsNorChangesNorDividesByAVariable() {
        KernelIr kernel = read("""
                kernel groups (n: int, x: int[])
                half = @local_index / 2
                named = half + n
                whole = (@local_index / 2) + n
                loaded = x[0]
                risky = half / n
                $changing = n
                """);
        Formulas formulas = new Formulas(kernel.body());
        assertEquals(
                Optional.of(((Stmt.Assign) definition(kernel, "whole")).value()),
                formulas.of(variable(kernel, "named")));
        Stream.of("loaded", "risky", "changing")
                .forEach(name -> assertEquals(Optional.empty(), formulas.of(variable(kernel, name)), name));
    }

    @ParameterizedTest
    @CsvSource({"0, < 32, + 8, 0, 24, true", "16, > 0, >> 1, 1, 16, true", "0, < n, + 1, 0, 2147483646, false"})
    void anInductionVariableHasARange(int start, String test, String step, long low, long high, boolean brief) {
        KernelIr kernel = read("kernel (n: int)\n$i = " + start + "\nloop turns ($i " + test + ")\n  $i = $i " + step);
        Ranges entry = new Ranges(kernel.options());
        entry.assign(Stmts.targets(definition(kernel, "i")).getFirst(), Interval.of(start));
        InductionVariable counter = InductionVariable.of(loop(kernel), entry, new Ranges(kernel.options()))
                .orElseThrow();
        assertEquals(new Interval(low, high), counter.during());
        assertEquals(brief, counter.brief());
    }

    @Test
    void rangesNarrowInABranchAndNotOutsideIt() {
        KernelIr kernel = read("kernel groups=64 ()\nlow = @local_index < 8");
        Expr test = ((Stmt.Assign) kernel.body().getFirst()).value();
        Ranges outside = new Ranges(kernel.options());
        Ranges inside = outside.copy();
        inside.assume(test, false);
        assertEquals(new Interval(8, 63), inside.of(Builtin.LOCAL_INDEX.query()));
        assertEquals(Optional.of(false), inside.decide(test));
        assertEquals(Optional.empty(), outside.decide(test));
    }

    @ParameterizedTest
    @CsvSource({
        "groups,    @group_size, @local_index,      barrier group, true,  false",
        "groups=64, 64,          63 - @local_index, barrier group, false, true",
        "groups=64, 64,          @local_index,      unrelated = 0, false, false",
        "groups=64, 65,          @local_index,      barrier group, false, false"
    })
    void twoProofsFindThatStoresPrecedeReads(
            String groups, String length, String index, String between, boolean byRuns, boolean byElements) {
        KernelIr kernel = read("kernel %s (n: int, x: int[], tile: local int[%s])\ntile[%s] = 1\n%s\nx[0] = tile[n]"
                .formatted(groups, length, index, between));
        Memory tile = MemoryUse.in(kernel.body(), Memory.Space::isLocal).getFirst();
        assertEquals(byRuns, StoredRuns.precedeAllReads(kernel, tile));
        assertEquals(byElements, StoredElements.precedeAllReads(kernel, tile));
    }

    @ParameterizedTest
    @CsvSource({"10, false", "1000, true"})
    void unrollingMultipliesNestedLoops(int trips, boolean isExcessive) {
        KernelIr kernel = read("""
                kernel (x: int[])
                $i = 0
                loop unroll outer ($i < %d)
                  $j = 0
                  loop unroll inner ($j < $i)
                    x[$j] = x[$i]
                    $j = $j + 1
                  $i = $i + 1
                """.formatted(trips));
        assertEquals(isExcessive, Unrolling.of(kernel).excess().isPresent());
    }

    @ParameterizedTest
    @CsvSource({"16, 32", "32, 64"})
    void aLadderOfShufflesAssumesAWidth(int firstStep, int width) {
        KernelIr kernel = read("""
                kernel groups (x: int[])
                $sum = x[@local_index]
                $step = %d
                loop ladder ($step > 0)
                  other = shuffle ($sum, @lane ^ $step)
                  $sum = $sum + other
                  $step = $step >> 1
                x[@local_index] = $sum
                """.formatted(firstStep));
        assertEquals(
                width,
                AssumedWidth.of(kernel, Set.of("shuffle", "lane")).orElseThrow().least());
    }

    @Test
    void aSummarySaysWhatADeviceMustHaveAndWhatIsTouched() {
        KernelIr kernel = read("""
                kernel groups unchecked (in: float[], total: long[], flag: int[])
                seen = atomic load_acquire flag[0]
                atomic add total[@lane] (long(double(in[0]) * 0.1))
                """);
        KernelSummary summary = KernelSummary.of(kernel, kernel, Optional.empty());
        assertEquals(
                "[GROUPS, SUB_GROUPS, FP64, INT64_ATOMICS, INT_X]",
                summary.features().keySet().toString());
        assertEquals(List.of("flag", "in", "total"), names(summary.read()));
        assertEquals(List.of("total"), names(summary.written()));
    }
}
