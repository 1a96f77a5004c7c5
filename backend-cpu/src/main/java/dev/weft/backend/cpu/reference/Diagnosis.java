package dev.weft.backend.cpu.reference;

import dev.weft.DeviceException;
import dev.weft.backend.Dispatch;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.FaultSite;
import dev.weft.backend.KernelFacts.SourceLine;
import dev.weft.backend.cpu.reference.Scheduler.Failure;
import dev.weft.internal.array.FailedCheck;
import dev.weft.internal.array.Window;
import dev.weft.spi.KernelDescription.Fault;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reports what the user's method threw as the fault that generated code would have reported. */
final class Diagnosis {
    /** The JVM gives the numbers of a bad index into a Java array in no other way. */
    private static final Pattern BAD_INDEX = Pattern.compile("Index (-?\\d+) out of bounds for length (\\d+)");

    private final Dispatch dispatch;
    private final KernelFacts kernel;
    private final long item;
    private final Throwable thrown;
    private final String message;
    private final SourceLine line;

    Diagnosis(Dispatch dispatch, Failure<Item> failure) {
        this.dispatch = dispatch;
        this.kernel = dispatch.kernel().facts();
        this.item = failure.task().index();
        this.thrown = failure.thrown();
        this.message = Objects.requireNonNullElse(thrown.getMessage(), "");
        this.line = UserFrames.lineOf(thrown, kernel);
    }

    void report(Execution execution) {
        Matcher badIndex = BAD_INDEX.matcher(message);
        Optional<String> statement = throwStatement();
        switch (thrown) {
            case Race race -> reportRace(execution.find(race.earlier));
            case Finding _ -> report(Fault.ARGUMENT, message, 0, 0);
            case Throwable _ when statement.isPresent() -> report(Fault.ARGUMENT, statement.get(), 0, 0);
            case FailedCheck check
            when check.report().view() != null ->
                reportView(check.report(), check.report().view());
            case FailedCheck check
            when check.report().kind() != Fault.ARGUMENT ->
                reportAccess(
                        check.report().kind(),
                        check.report().value(),
                        check.report().limit());
            case ArrayIndexOutOfBoundsException _
            when badIndex.matches() ->
                reportAccess(Fault.INDEX, Long.parseLong(badIndex.group(1)), Long.parseLong(badIndex.group(2)));
            case ArithmeticException _ when message.equals("/ by zero") -> reportCheck(Fault.DIVISION_BY_ZERO, "");
            case AssertionError _ -> reportCheck(Fault.ASSERTION, message);
            case RuntimeException _ -> reportCheck(Fault.ARGUMENT, message.isEmpty() ? thrown.toString() : message);
            default ->
                throw new DeviceException(kernel.name() + " threw " + thrown + " on the reference device", thrown);
        }
    }

    /** What generated code says of the {@code throw} on this line, if that is what ran. */
    private Optional<String> throwStatement() {
        String name = thrown.getClass().getSimpleName();
        List<String> candidates = subjects(Fault.ARGUMENT).stream()
                .filter(subject -> subject.equals(name) || subject.startsWith(name + ": "))
                .toList();
        return candidates.stream()
                .filter(subject -> (name + ": " + message).startsWith(subject.split("\\.\\.\\.", -1)[0]))
                .findFirst()
                .or(() -> candidates.stream().findFirst());
    }

    private void reportRace(Failure<Item> earlier) {
        thrown.initCause(earlier.thrown());
        SourceLine earlierLine = UserFrames.lineOf(earlier.thrown(), kernel);
        report(
                Fault.ARGUMENT,
                message + " at " + earlierLine + " by work item "
                        + earlier.task().index(),
                0,
                0);
    }

    /** An array does not know its name, but the line and the length seldom leave a doubt. */
    private void reportAccess(Fault kind, long index, long length) {
        List<String> names = subjects(kind).stream()
                .filter(name -> couldHaveLength(name, length))
                .toList();
        report(kind, names.size() == 1 ? names.getFirst() : "", index, length);
    }

    /** Generated code names the array behind a view or, where that is picked at run time, the variable that holds it. */
    private String arrayBehind(Fault kind, FailedCheck.View view) {
        List<String> names = ((CheckedMemory) view.storage()).name().behind(view.first(), view.span());
        List<String> onLine = subjects(kind);
        Stream<String> variables = onLine.stream()
                .filter(name -> kernel.parameters().stream()
                        .noneMatch(other -> other.name().equals(name)));
        return Stream.of(names.stream().filter(onLine::contains), variables, onLine.stream(), names.stream())
                .flatMap(choices -> choices)
                .findFirst()
                .orElse("");
    }

    private void reportView(FailedCheck.Report check, FailedCheck.View view) {
        report(check.kind(), arrayBehind(check.kind(), view), check.value(), check.limit());
    }

    private void reportCheck(Fault kind, String javasSubject) {
        List<String> subjects = subjects(kind);
        report(kind, subjects.size() == 1 ? subjects.getFirst() : javasSubject, 0, 0);
    }

    private void report(Fault kind, String subject, long value, long limit) {
        dispatch.report().fault(new FaultSite(kind, subject, line), item, value, limit, thrown);
    }

    private List<String> subjects(Fault kind) {
        return kernel.faultSites().stream()
                .filter(site -> site.kind() == kind && site.at().equals(line))
                .map(FaultSite::subject)
                .distinct()
                .toList();
    }

    private boolean couldHaveLength(String name, long length) {
        return Window.of(dispatch).stream()
                .noneMatch(window -> window.parameter().name().equals(name)
                        && window.parameter().rank() == 0
                        && window.bytes() != length * window.shape().elementBytes());
    }
}
