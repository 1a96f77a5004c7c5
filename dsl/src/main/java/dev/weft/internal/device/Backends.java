package dev.weft.internal.device;

import dev.weft.backend.Backend;
import dev.weft.internal.driver.BorrowingBackend;
import dev.weft.internal.driver.BrokenBackendException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/**
 * The back ends that are installed, from the least preferred.
 *
 * @param failures what went wrong with those that could not be constructed
 */
record Backends(List<Backend> loaded, List<BrokenBackendException> failures) {
    static final Backends INSTALLED = load(Backend.class.getClassLoader());

    static Backends load(ClassLoader loader) {
        List<Backend> loaded = new ArrayList<>();
        List<BrokenBackendException> failures = new ArrayList<>();
        Iterator<Backend> providers = ServiceLoader.load(Backend.class, loader).iterator();
        for (boolean more = true; more; ) {
            try {
                more = providers.hasNext();
                if (more) {
                    loaded.add(providers.next());
                }
            } catch (ServiceConfigurationError | LinkageError e) {
                String failure = "Cannot load a back end: " + e + (e.getCause() == null ? "" : ": " + e.getCause())
                        + ". Add the jar that it lacks, or remove the back end.";
                // The iterator does not promise to get past a failure.
                more = failures.stream().noneMatch(earlier -> failure.equals(earlier.getMessage()));
                if (more) {
                    failures.add(new BrokenBackendException(failure, e));
                    System.getLogger("dev.weft").log(Level.WARNING, failure);
                }
            }
        }
        loaded.sort(Comparator.comparingInt(Backend::preference).thenComparing(Backend::name));
        for (Backend backend : loaded) {
            if (backend instanceof BorrowingBackend borrower) {
                borrower.meet(List.copyOf(loaded));
            }
        }
        return new Backends(List.copyOf(loaded), List.copyOf(failures));
    }

    List<String> failureMessages() {
        return failures.stream()
                .map(failure -> String.valueOf(failure.getMessage()))
                .toList();
    }
}
