package dev.weft.backend.cpu.host;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BacklogTest {
    private final Queue<Runnable> calls = new ArrayDeque<>();
    private final Backlog backlog = new Backlog(calls::add);
    private final List<Integer> ran = new ArrayList<>();

    @Test
    void aWaiterRunsWhatItWaitsForAndLeavesTheRestToTheExecutor() {
        IntStream.range(0, 3).forEach(command -> backlog.add(() -> ran.add(command)));
        backlog.runUntil(() -> ran.size() == 2);
        assertEquals(List.of(0, 1), ran);
        calls.remove().run();
        assertEquals(List.of(0, 1, 2), ran);
        assertEquals(0, calls.size());
    }

    @Test
    void anExecutorThatFindsAWaiterAtWorkIsCalledAgain() {
        backlog.add(() -> {
            calls.remove().run();
            ran.add(0);
        });
        backlog.add(() -> ran.add(1));
        backlog.runUntil(() -> !ran.isEmpty());
        assertEquals(List.of(0), ran);
        calls.remove().run();
        assertEquals(List.of(0, 1), ran);
    }

    @Test
    void aPauseTakesNoThread() {
        CompletableFuture<Boolean> end = new CompletableFuture<>();
        backlog.add(() -> ran.add(0));
        backlog.pauseUntil(end);
        backlog.add(() -> ran.add(1));
        backlog.runUntil(() -> false);
        calls.remove().run();
        assertEquals(List.of(List.of(0), 0), List.of(ran, calls.size()));
        end.complete(true);
        calls.remove().run();
        assertEquals(List.of(0, 1), ran);
    }

    @Test
    void aBacklogThatNeverEmptiesGivesUpItsThread() {
        backlog.add(new Runnable() {
            @Override
            public void run() {
                backlog.add(this);
            }
        });
        assertTimeoutPreemptively(Duration.ofMinutes(1), calls.remove()::run);
        assertEquals(1, calls.size());
    }

    @Test
    void noCommandIsLostOrOutOfOrderWhoeverWinsTheRace() throws Exception {
        int commands = 4000;
        try (ExecutorService thread = Executors.newSingleThreadExecutor()) {
            Backlog shared = new Backlog(thread);
            for (int pair = 0; pair < commands; pair += 2) {
                int first = pair;
                CompletableFuture<Boolean> one = new CompletableFuture<>();
                CompletableFuture<Boolean> two = new CompletableFuture<>();
                shared.add(() -> one.complete(ran.add(first)));
                shared.add(() -> two.complete(ran.add(first + 1)));
                shared.runUntil(one::isDone);
                two.get(1, MINUTES);
            }
        }
        assertEquals(IntStream.range(0, commands).boxed().toList(), ran);
    }
}
