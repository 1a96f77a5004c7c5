package dev.weft.internal.threads;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ThreadPoolTest {
    private final CompletableFuture<Boolean> gate = new CompletableFuture<>();

    @Test
    void tasksBeyondItsThreadsWaitOrAreRefused() {
        ThreadPool pool = new ThreadPool("test", 3);
        List<CompletableFuture<Thread>> tasks = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> {
                            gate.join();
                            return Thread.currentThread();
                        },
                        pool))
                .limit(50)
                .toList();
        assertFalse(pool.tryExecute(() -> {}));
        gate.complete(true);
        Set<Thread> threads = tasks.stream().map(CompletableFuture::join).collect(Collectors.toSet());
        assertEquals(3, threads.size());
        assertTrue(threads.stream().allMatch(Thread::isDaemon));
    }

    @Test
    void aThreadThatIsInterruptedLeavesNoTaskBehind() {
        ThreadPool pool = new ThreadPool("test", 1);
        pool.execute(() -> {
            gate.join();
            Thread.currentThread().interrupt();
        });
        CompletableFuture<Integer> next = CompletableFuture.supplyAsync(() -> 7, pool);
        gate.complete(true);
        assertEquals(7, next.join());
    }
}
