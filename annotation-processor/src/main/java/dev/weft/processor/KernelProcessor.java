package dev.weft.processor;

import dev.weft.processor.front.Javac;
import dev.weft.processor.front.SignatureReader;
import dev.weft.processor.front.Sources;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.store.DeviceCodeFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/**
 * Compiles {@code @Kernel} methods and stores {@code @DeviceCode}.
 *
 * <p>Launchers are written first, from declarations alone, because the code around a kernel usually calls them. Bodies
 * are read in the first later round in which every type that they name exists. Writing a launcher guarantees that round,
 * and a type that is still missing guarantees another, so in a build that succeeds no Java is written in the last.
 */
@SupportedAnnotationTypes({SignatureReader.KERNEL, KernelProcessor.DEVICE_CODE})
public final class KernelProcessor extends AbstractProcessor {
    static final String DEVICE_CODE = "dev.weft.DeviceCode";

    private final List<KernelClass> waiting = new ArrayList<>();
    private final Set<String> deviceCode = new LinkedHashSet<>();
    private final Set<String> unsound = new HashSet<>();
    private @Nullable Session session;

    /** For javac. */
    public KernelProcessor() {}

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        if (session == null) {
            session = Session.start(processingEnv);
        }
        new Round(session).run(annotations, round);
        return true;
    }

    private interface Work {
        void run() throws IOException;
    }

    private final class Round {
        private final Session session;

        Round(Session session) {
            this.session = session;
        }

        void run(Set<? extends TypeElement> annotations, RoundEnvironment round) {
            annotations.forEach(annotation -> collect(annotation, round));
            // A body can reach a missing type through another class's signatures, without naming it.
            ElementFilter.typesIn(round.getRootElements())
                    .forEach(type -> unsound.add(type.getQualifiedName().toString()));
            unsound.removeIf(name -> Javac.hasSoundSignatures(session.type(name)));

            boolean last = round.processingOver();
            boolean launchersChanged = false;
            for (KernelClass kernels : waiting) {
                if (!kernels.hasLaunchers() && kernels.canWriteLaunchers()) {
                    launchersChanged = true;
                    attempt(kernels.element(), kernels::writeLaunchers);
                }
            }
            if (last) {
                session.sources().stopWaiting();
            }
            // Until the next round, javac would resolve calls against the launchers of the previous build.
            if (!launchersChanged && (last || unsound.isEmpty())) {
                waiting.removeIf(kernels -> kernels.hasLaunchers() && attempt(kernels.element(), kernels::writeCode));
            }
            if (last && !round.errorRaised()) {
                storeDeviceCode();
            }
        }

        private void collect(TypeElement annotation, RoundEnvironment round) {
            Set<? extends Element> annotated = round.getElementsAnnotatedWith(annotation);
            if (annotation.getQualifiedName().contentEquals(DEVICE_CODE)) {
                ElementFilter.typesIn(annotated)
                        .forEach(type -> deviceCode.add(type.getQualifiedName().toString()));
            } else {
                ElementFilter.methodsIn(annotated).stream()
                        .map(method -> (TypeElement) method.getEnclosingElement())
                        .distinct()
                        .forEach(type -> waiting.add(new KernelClass(session, type)));
            }
        }

        private void storeDeviceCode() {
            for (String name : deviceCode) {
                TypeElement type = session.type(name);
                attempt(type, () -> session.sources().find(session.sources().nameOf(type)));
            }
            for (ClassModel model : session.sources().deviceCode()) {
                TypeElement type = session.type(model.name().topLevel());
                attempt(
                        type,
                        () -> session.writeResource(
                                DeviceCodeFormat.path(model.name()), DeviceCodeFormat.write(model), type));
            }
        }

        /** False if the work must wait for a later round. */
        private boolean attempt(Element subject, Work work) {
            try {
                work.run();
            } catch (Sources.NotYetException _) {
                return false;
            } catch (IOException e) {
                session.reporter()
                        .error(
                                subject,
                                "Weft cannot write its output for this class: " + e.getMessage()
                                        + ". If another class has taken the name, rename one of them");
            } catch (RuntimeException | StackOverflowError e) {
                session.reporter().crash(subject, e);
            }
            return true;
        }
    }
}
