package dev.weft.compiler;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class UniformityTest {
    private static final String PRELUDE = "SubGroup sg = it.subGroup(); int i = it.localIndex(); ";

    @TempDir
    Path folder;

    private DynamicTest group(String line, String operation, String condition) {
        return refused(line, "`" + condition + "`", "items of a group", operation);
    }

    private DynamicTest lanes(String line, String operation, String condition) {
        return refused(line, "`" + condition + "`", "lanes of a sub-group", operation);
    }

    private DynamicTest refused(String line, String condition, String members, String operation) {
        DynamicTest test = new Refusals(folder)
                .line(
                        "",
                        PRELUDE + line,
                        "all " + members,
                        "this " + operation,
                        condition + " (K.java:3)",
                        "broadcast");
        return DynamicTest.dynamicTest(line, test.getExecutable());
    }

    @TestFactory
    List<DynamicTest> divergentControl() {
        return List.of(
                group("if (i < 4) it.barrier();", "barrier", "i < 4"),
                group("if (i < 32) return; it.barrier();", "barrier", "i < 32"),
                group("if (!it.inRange()) return; it.reduceInt(i, Math::max);", "reduceInt", "!it.inRange()"),
                group("for (int k = 0; k < i; k++) it.barrier();", "barrier", "k < i"),
                group("for (int k = 0; k < 4; k++) { it.barrier(); if (k == i) break; }", "barrier", "k == i"),
                group("for (int k = 0; k < 4; k++) { if (k == i) continue; it.barrier(); }", "barrier", "k == i"),
                group("for (int k = 0; k < 4; k++) { if (k == i) return; } it.barrier();", "barrier", "k == i"),
                group("if (n == 1) { if (i != 0) return; it.barrier(); return; }", "barrier", "i != 0"),
                group("do { it.barrier(); } while (i-- > 0);", "barrier", "i-- > 0"),
                group("boolean b = i > 0 && it.any(n > 0);", "any", "i > 0"),
                group("int v = i > 0 ? it.broadcast(n, 0) : 0;", "broadcast", "i > 0"),
                group("switch (i % 2) { case 0 -> it.barrier(); default -> {} }", "barrier", "i % 2"),
                group("if (sg.index() == 0) it.barrier();", "barrier", "sg.index() == 0"),
                lanes("if (i / 32 == 0) sg.barrier();", "barrier", "i / 32 == 0"),
                group("if (i / sg.size() == 0) it.barrier();", "barrier", "i / sg.size() == 0"),
                lanes("if (sg.lane() == 0) sg.barrier();", "barrier", "sg.lane() == 0"),
                lanes("if (i > 3) sg.shuffleXor(n, 1);", "shuffleXor", "i > 3"));
    }

    @TestFactory
    List<DynamicTest> valuesThatVary() {
        return List.of(
                group("int m = 0; if (i == 0) m = 1; if (m > 0) it.barrier();", "barrier", "m > 0"),
                group("int m = 0; while (m < i) m++; if (m > 0) it.barrier();", "barrier", "m > 0"),
                group("int a = 0, b = 0; while (a < n) { it.barrier(); a = b; b = i; }", "barrier", "a < n"),
                group("x.set(1, 0); if (x.get(0) > 0) it.barrier();", "barrier", "x.get(0) > 0"),
                group("if (x.atomicAdd(0, 1) > 0) it.barrier();", "barrier", "x.atomicAdd(0, 1) > 0"),
                group("IntArray l = it.localInts(1); if (l.get(0) > 0) it.barrier();", "barrier", "l.get(0) > 0"),
                group("int s = it.inclusiveScanInt(1, Math::max); if (s > 0) it.barrier();", "barrier", "s > 0"),
                group("int s = sg.reduceInt(i, Math::max); if (s > 0) it.barrier();", "barrier", "s > 0"),
                lanes("int s = sg.shuffle(n, 0); if (s > 0) sg.barrier();", "barrier", "s > 0"));
    }

    @TestFactory
    List<DynamicTest> positionsThatLanesDoNotShare() {
        return Stream.of(
                        "it.localIndex() / 16",
                        "it.localIndex() / 48",
                        "it.localIndex() >> 4",
                        "it.localIndex() & 48",
                        "(it.localIndex() + 1) / 32",
                        "it.localX() / 32",
                        "it.localY()",
                        "it.index() / 32")
                .map(position -> new Refusals(folder)
                        .of(
                                "@Kernel(groupSize = {48, 2}, subGroupSize = 32) static void k(GroupItem it) { if (("
                                        + position + ") == 0) it.subGroup().barrier(); } // <-",
                                "lanes of a sub-group",
                                position))
                .toList();
    }

    @TestFactory
    List<DynamicTest> theSourceOfABroadcast() {
        Refusals refusals = new Refusals(folder);
        return List.of(
                refusals.line("", PRELUDE + "it.broadcast(n, i);", "items of a group must name the same source"),
                refusals.line("", PRELUDE + "sg.broadcast(n, i);", "lanes of a sub-group must name the same source"));
    }

    @Test
    void theErrorIsAtTheBarrierAndShowsTheWayThere() {
        new Build(folder)
                .members("""
                        static void sync(GroupItem it) {
                            it.barrier(); // <-
                        }
                        @Kernel static void k(GroupItem it) {
                            if (it.localIndex() % 2 == 0) {
                                sync(it);
                            }
                        }
                        """)
                .isRefused("`it.localIndex() % 2 == 0` (K.java:5)", "in K.sync (K.java:2)", "from K.k (K.java:6)");
    }

    @TestFactory
    Stream<DynamicTest> accepted() {
        return Stream.of(
                        "if (n > 0 && it.groupIndex() < x.length()) it.barrier();",
                        "for (int k = 0; k < x.get(it.groupIndex()); k++) it.barrier();",
                        "int t = i; t = it.broadcast(t, 0); while (t-- > 0) it.barrier();",
                        "for (int step : new int[] {4, 2, 1}) { if (step < n) it.barrier(); }",
                        "if (n == 1) { if (i != 0) return; x.set(0, 1); return; } it.barrier();",
                        "switch (n) { case 0 -> { if (i > 4) break; x.set(0, 1); } default -> it.barrier(); }",
                        "if (it.any(i > n)) it.barrier();",
                        "if (sg.index() == 0) sg.reduceInt(i, Math::max);",
                        "while (sg.ballot(i > n++) != 0) sg.barrier();",
                        "it.barrier(); if (i > 0) return; x.set(0, 1);",
                        "for (int k = 0; k < n; k++) { it.barrier(); if (i == k) continue; x.set(k, 1); }",
                        "for (int k = 0; k < n; k++) { if (k == i) break; } it.barrier();")
                .map(line -> DynamicTest.dynamicTest(
                        line,
                        () -> new Build(Files.createTempDirectory(folder, "build"))
                                .members("@Kernel static void k(GroupItem it, int n, IntArray x) { " + PRELUDE + line
                                        + "}")
                                .succeeds()));
    }
}
